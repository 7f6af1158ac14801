using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;

namespace HeatBridge
{
    /// <summary>
    /// Runs a Survey when `heat mace survey` leaves a request in the plug-in's folder, and leaves the answer there.
    /// </summary>
    internal sealed class Surveyor
    {
        private const string RequestFile = "HeatBridge.survey.request", AnswerFile = "HeatBridge.survey.jsonl";
        private const long PollNs = 250000000, LongestGetterNs = 3000000000;
        private const double LongestSeconds = 300, OldestRequestSeconds = 60;

        private readonly string requestPath, answerPath;
        private readonly object host, gate = new object();
        private readonly Binder binder;
        private readonly MissionReader missions;
        private readonly SurveyMembers members = new SurveyMembers();
        private volatile Survey survey;
        private volatile StreamWriter answer;
        private long pollDueNs;

        public Surveyor(string folder, object host, Binder binder, MissionReader missions)
        {
            requestPath = Path.Combine(folder, RequestFile);
            answerPath = Path.Combine(folder, AnswerFile);
            this.host = host;
            this.binder = binder;
            this.missions = missions;
        }

        /// <summary>For MACE's thread, as a frame ends.</summary>
        public void OnFrame(Outbox outbox)
        {
            Survey running = survey;
            if (running != null) running.OnFrame(missions.Observe(host, outbox));
        }

        /// <summary>For the bridge's thread: starts a survey that is asked for, and ends a stuck one.</summary>
        public void Watch(long nowNs)
        {
            if (nowNs < pollDueNs) return;
            pollDueNs = nowNs + PollNs;
            Survey running = survey;
            SurveyMember reading = running == null ? null : running.Walker.Reading;
            if (reading != null && nowNs - reading.StartNs > LongestGetterNs)
            {
                reading.Fault = "it did not return";
                Finish(answer, "reading " + reading.Step + " did not return. Survey again, which leaves it out");
            }
            if (!File.Exists(requestPath)) return;
            double seconds = Math.Min(Cells.Parse(File.ReadAllText(requestPath)), LongestSeconds);
            TimeSpan age = DateTime.UtcNow - File.GetLastWriteTimeUtc(requestPath);
            Stop();
            File.Delete(answerPath);
            File.Delete(requestPath);
            if (age.TotalSeconds > OldestRequestSeconds) return;
            StreamWriter opened = answer = new StreamWriter(answerPath + ".part", false, new UTF8Encoding(false));
            Bridge.StartThread(() => Run(opened, seconds));
        }

        public void Stop()
        {
            Finish(answer, "the survey was stopped");
        }

        private void Run(StreamWriter to, double seconds)
        {
            // An exception that left this thread would end MACE.
            try
            {
                object mission = missions.Find(host);
                var subjects = new SurveySubjects(binder, missions.Type, mission);
                var walker = new SurveyWalker(members, subjects.EntityType, missions.Type);
                var started = new Survey(subjects, mission, walker, line => Write(to, line));
                Write(to, Json.Object("line", Json.Quote("scales"), "scales", Json.List(Scales())));
                lock (gate)
                    if (answer == to) survey = started;
                started.Run(seconds, () => answer == to);
                Finish(to, "");
            }
            catch (Exception error)
            {
                Finish(to, error.Message);
            }
        }

        /// <summary>The unit and names of the mission's time, and of each of the PlaceFields.</summary>
        private IEnumerable<string> Scales()
        {
            return new[] { "mission.time" }.Concat(SurveySubjects.PlaceFields.Select(name => "entities." + name))
                .Select(field => binder.Bound[field])
                .Select(entry => Json.List(new[] { Json.Quote(entry.Unit), Json.Quote(entry.Names) }));
        }

        private void Write(StreamWriter to, string line)
        {
            lock (gate)
                if (answer == to) to.WriteLine(line);
        }

        private void Finish(StreamWriter to, string fault)
        {
            lock (gate)
            {
                if (to == null || answer != to) return;
                answer = null;
                survey = null;
                try
                {
                    using (to) to.WriteLine(Json.Object("line", Json.Quote("end"), "fault", Json.Quote(fault)));
                    File.Move(answerPath + ".part", answerPath);
                }
                catch (Exception error)
                {
                    binder.Notices.Warn("the plug-in could not save its survey: " + error.Message);
                }
            }
        }
    }
}
