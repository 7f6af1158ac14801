// Loads the plug-in as MACE would, runs frames at 50 Hz, and obeys commands on standard input, answering each.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.Linq;
using System.Reflection;
using System.Threading;
using BSI.MACE;
using BSI.MACE.PlugInNS;

namespace StandIn
{
    public class Host : IMACEPlugInHost
    {
        private const int FrameMs = 20;

        /// <summary>Held through each frame, so that a change made under it is whole in a picture.</summary>
        public readonly object World = new object();

        private readonly List<double> pictureFramesMs = new List<double>();
        private volatile Mission current = new Mission("");
        private volatile int pictureCount;
        private volatile bool isFrozen;

        public IMission Mission
        {
            get { return current; }
        }

        public Mission Current
        {
            get { return current; }
        }

        public static void Main(string[] arguments)
        {
            // A decimal comma must not reach the bridge.
            CultureInfo.DefaultThreadCurrentCulture = new CultureInfo("de-DE");
            var host = new Host();
            Type entry = Assembly.LoadFrom(arguments[0]).GetExportedTypes()
                .Single(typeof(IMACEPlugIn).IsAssignableFrom);
            var plugIn = (IMACEPlugIn)Activator.CreateInstance(entry);
            if (!plugIn.Initialize(host)) throw new InvalidOperationException("the plug-in did not start");
            new Thread(host.RunFrames) { IsBackground = true }.Start();
            for (string line; (line = Console.ReadLine()) != null;) Console.WriteLine(host.Obey(line.Split(' ')));
            plugIn.Close();
            Console.WriteLine("closed");
        }

        public void Load(Mission mission)
        {
            current.Enter(StateEnum.Loading);
            current = mission;
            Await(() => mission.IsListenedTo);
            mission.Enter(StateEnum.Initialized);
        }

        /// <summary>Makes a change, and waits until it is in a picture.</summary>
        public void Step(Action change = null)
        {
            int before;
            lock (World)
            {
                if (change != null) change();
                before = pictureCount;
            }
            Await(() => pictureCount != before);
        }

        private static void Await(Func<bool> isDone)
        {
            for (Stopwatch waited = Stopwatch.StartNew(); !isDone(); Thread.Sleep(2))
                if (waited.Elapsed.TotalSeconds > 60) throw new TimeoutException();
        }

        private string Obey(string[] words)
        {
            switch (words[0])
            {
                case "play": Script.Play(this); break;
                case "load": Load(Script.Range(words[1])); break;
                case "crowd": Load(Script.Crowd(int.Parse(words[1]))); break;
                case "enter": current.Enter((StateEnum)Enum.Parse(typeof(StateEnum), words[1])); break;
                case "step": Step(); break;
                case "radiate": Step(() => current[1].Fitted[0].Modes[0].IsTransmitting = true); break;
                case "shoot": Script.Shoot(current, int.Parse(words[1])); break;
                case "signal": Script.Signal(current); break;
                case "equip": Script.Equip(current); break;
                case "retune": current[1].Radios[1].Value = int.Parse(words[1]); break;
                case "reserve": current[ulong.Parse(words[1])].IsInReserve ^= true; break;
                case "break": Script.BreakAirData(current); break;
                case "refit": return Refit();
                case "dawdle": Entity.SlowGetterMicroseconds = int.Parse(words[1]); break;
                case "freeze": isFrozen = !isFrozen; break;
                case "sleep": Thread.Sleep(int.Parse(words[1])); break;
                case "time": return TimeFrames(int.Parse(words[1]));
                default: throw new ArgumentException(words[0]);
            }
            return "done";
        }

        /// <summary>Changes the crowd between two frames, and gives the mission's seconds at the first.</summary>
        private string Refit()
        {
            lock (World)
            {
                Script.Refit(current);
                return current.Seconds.ToString(CultureInfo.InvariantCulture);
            }
        }

        /// <summary>The milliseconds that the plug-in takes of each of so many frames with a picture.</summary>
        private string TimeFrames(int count)
        {
            lock (World) pictureFramesMs.Clear();
            for (int frame = 0; frame < count; frame++) Step();
            lock (World) return string.Join(
                " ", pictureFramesMs.Select(ms => ms.ToString(CultureInfo.InvariantCulture)));
        }

        private void RunFrames()
        {
            Stopwatch clock = Stopwatch.StartNew();
            for (long dueMs = 0; ; Thread.Sleep((int)Math.Max(1, dueMs - clock.ElapsedMilliseconds)))
            {
                // Frames keep to a schedule, but one that is over a frame late is not made up for.
                dueMs = Math.Max(dueMs, clock.ElapsedMilliseconds - FrameMs) + FrameMs;
                lock (World)
                    if (current.State == StateEnum.Running && !isFrozen) RunFrame(current);
            }
        }

        private void RunFrame(Mission mission)
        {
            mission.Seconds += FrameMs / 1000.0;
            foreach (var pair in mission.PhysicalEntities) ((Entity)pair.Value).Move(mission.Seconds);
            int reads = Entity.ReadCount;
            Stopwatch plugIn = Stopwatch.StartNew();
            mission.CompleteFrame();
            if (Entity.ReadCount == reads) return;
            pictureFramesMs.Add(plugIn.Elapsed.TotalMilliseconds);
            pictureCount++;
        }
    }
}
