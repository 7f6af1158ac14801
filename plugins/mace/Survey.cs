using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Threading;

namespace HeatBridge
{
    /// <summary>
    /// One survey. MACE's thread only notes where the subjects are as each frame ends. All else is read on the
    /// survey's own thread, and written as the lines that the recorder's `survey/observations.py` describes.
    /// </summary>
    internal sealed class Survey
    {
        private const int FramesBetweenWalks = 4, FrameWaitMs = 3000;
        private const long WalkingPerFrameNs = 8000000;

        private readonly ConcurrentQueue<Frame> frames = new ConcurrentQueue<Frame>();
        private readonly AutoResetEvent hasFrame = new AutoResetEvent(false);
        private readonly Dictionary<SurveyPath, int> numbers = new Dictionary<SurveyPath, int>();
        private readonly SurveySubjects subjects;
        private readonly Action<string> write;
        private readonly Subject[] walked;
        private volatile int frameCount;
        private int turn, cutCount;

        public readonly SurveyWalker Walker;

        public Survey(SurveySubjects subjects, object mission, SurveyWalker walker, Action<string> write)
        {
            this.subjects = subjects;
            this.write = write;
            Walker = walker;
            walked = subjects.Entities.Concat(new[] { mission }).Select(one => new Subject { Thing = one }).ToArray();
        }

        public void OnFrame(double missionTime)
        {
            frames.Enqueue(new Frame
            {
                Number = ++frameCount,
                Time = missionTime,
                UtcSeconds = (DateTime.UtcNow - new DateTime(1970, 1, 1)).TotalSeconds,
                Places = subjects.Places(),
            });
            hasFrame.Set();
        }

        public void Run(double seconds, Func<bool> isWanted)
        {
            string[] traits = { "key", "name", "kind", "domain", "affiliation" };
            foreach (object entity in subjects.Entities)
            {
                IEnumerable<object> pairs =
                    traits.SelectMany(name => new object[] { name, Json.Quote(subjects.Text(entity, name)) });
                Write("entity", pairs.ToArray());
            }
            for (Stopwatch clock = Stopwatch.StartNew(); clock.Elapsed.TotalSeconds < seconds && isWanted();)
            {
                if (!hasFrame.WaitOne(FrameWaitMs))
                    throw new BindingException("MACE ends no frames: the mission must run for the whole survey");
                Frame latest = null;
                for (Frame frame; frames.TryDequeue(out frame); latest = frame)
                    Write(
                        "frame", "time", Json.Number(frame.Time), "utc_seconds", Json.Number(frame.UtcSeconds),
                        "places", Json.List(frame.Places.Select(Json.Number)));
                if (latest != null) WalkWhatIsDue(latest);
            }
            var skipped = Walker.Skipped.SelectMany(one => new object[] { one.Key, Json.Quote(one.Value) });
            Write("limits", "cut_count", cutCount, "skipped", Json.Object(skipped.ToArray()));
        }

        private void WalkWhatIsDue(Frame frame)
        {
            long endNs = Outbox.NowNs() + WalkingPerFrameNs;
            while (walked[turn].DueFrame <= frame.Number && frameCount == frame.Number && Outbox.NowNs() < endNs)
            {
                Walk(walked[turn], frame);
                turn = (turn + 1) % walked.Length;
            }
        }

        /// <summary>Writes what has changed since the subject's last walk.</summary>
        private void Walk(Subject subject, Frame frame)
        {
            var values = new Dictionary<int, object>();
            var changes = new List<object>();
            var late = new List<int>();
            bool isWhole = Walker.Walk(subject.Thing, (path, value) =>
            {
                int number = NumberOf(path, value);
                object before;
                values[number] = value;
                if (subject.Values.TryGetValue(number, out before) && before.Equals(value)) return;
                changes.AddRange(new object[] { number.ToString(), ValueText(value) });
                if (frameCount != frame.Number) late.Add(number);
            });
            foreach (int number in subject.Values.Keys.Where(number => !values.ContainsKey(number)))
            {
                if (isWhole) changes.AddRange(new object[] { number.ToString(), "null" });
                else late.Add(number);
                if (!isWhole) values[number] = subject.Values[number];
            }
            if (!isWhole) cutCount++;
            subject.Values = values;
            subject.DueFrame = frame.Number + FramesBetweenWalks;
            Write(
                "walk", "subject", turn, "time", Json.Number(frame.Time), "changes", Json.Object(changes.ToArray()),
                "late", Json.List(late.Select(number => number.ToString())));
        }

        private int NumberOf(SurveyPath path, object value)
        {
            if (numbers.ContainsKey(path)) return numbers[path];
            Type type = value.GetType();
            Write(
                "member", "path", Json.Quote(path.Text), "type", Json.Quote(Members.Name(type)),
                "kind", Json.Quote(KindOf(value)),
                "names", Json.List((type.IsEnum ? Enum.GetNames(type) : new string[0]).Select(Json.Quote)));
            numbers.Add(path, numbers.Count);
            return numbers[path];
        }

        private string KindOf(object value)
        {
            if (subjects.EntityType.IsInstanceOfType(value)) return "key";
            if (value is Enum) return "choice";
            if (value is bool) return "flag";
            TypeCode code = Type.GetTypeCode(value.GetType());
            return code >= TypeCode.SByte && code <= TypeCode.Decimal ? "number" : "text";
        }

        private string ValueText(object value)
        {
            switch (KindOf(value))
            {
                case "key": return Json.Quote(subjects.Text(value, "key"));
                case "flag": return (bool)value ? "true" : "false";
                case "number": return Json.Number(Convert.ToDouble(value));
                default: return Json.Quote(new string(Cells.Format(value).Take(100).ToArray()));
            }
        }

        private void Write(string line, params object[] namesAndJson)
        {
            write(Json.Object(new object[] { "line", Json.Quote(line) }.Concat(namesAndJson).ToArray()));
        }

        private sealed class Frame
        {
            public int Number;
            public double Time, UtcSeconds;
            public double[] Places;
        }

        private sealed class Subject
        {
            public object Thing;
            public int DueFrame;
            public Dictionary<int, object> Values = new Dictionary<int, object>();
        }
    }
}
