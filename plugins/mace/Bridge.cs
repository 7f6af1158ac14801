using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Collections.Specialized;
using System.IO;
using System.Linq;
using System.Threading;

namespace HeatBridge
{
    /// <summary>
    /// Binds to MACE and follows its mission. Whatever MACE's threads run in here only copies and queues.
    /// </summary>
    internal sealed unsafe class Bridge
    {
        public const string TableFile = "HeatBridge.bindings.csv";
        private const string AddressFile = "HeatBridge.address.txt";
        private const string ReportFile = "HeatBridge.report.txt", ApiFile = "HeatBridge.api.txt";
        private const int WatchMs = 20, CloseMs = 2000;

        /// <summary>The entries that steer the plug-in and fill no row.</summary>
        public static readonly string[] RowlessEntries =
        {
            "on_frame", "on_state_change", "on_arrival", "entities.active",
        };

        private readonly object host;
        private readonly Notices notices = new Notices();
        private readonly ManualResetEvent stopping = new ManualResetEvent(false);
        private readonly AutoResetEvent hasUnfinished = new AutoResetEvent(false);
        private readonly List<Subscription> subscriptions = new List<Subscription>();
        private readonly Thread thread;
        private Layout layout;
        private Outbox outbox;
        private Connection connection;
        private PictureCopier copier;
        private MissionReader missions;
        private PictureScheduler scheduler;
        private ListPoller transmitters;
        private Surveyor surveyor;

        public Bridge(object host, Type hostType, string folder)
        {
            this.host = host;
            thread = StartThread(() => Run(hostType, folder));
        }

        public static Thread StartThread(ThreadStart run)
        {
            var started = new Thread(run) { IsBackground = true, Name = "HEAT bridge" };
            started.Start();
            return started;
        }

        /// <summary>Stops the bridge, and waits briefly for the last events to go out.</summary>
        public void Stop()
        {
            stopping.Set();
            thread.Join(CloseMs);
        }

        private void Run(Type hostType, string folder)
        {
            // An exception that left this thread would end MACE.
            try
            {
                layout = new Layout();
                outbox = new Outbox(notices);
                var binder = new Binder(new BindingTable(Path.Combine(folder, TableFile)), layout, notices);
                Bind(binder, hostType);
                Save(folder, ReportFile, () => Listings.Report(binder));
                Uri recorder = ReadAddress(folder);
                connection = new Connection(recorder, layout, binder, outbox, () => Safely(Observe));
                scheduler =
                    new PictureScheduler(host, layout, missions, copier, connection, outbox, notices, hasUnfinished);
                scheduler.HasFrameEvent = binder.Bound.ContainsKey("on_frame");
                surveyor = new Surveyor(folder, host, binder, missions);
                Safely(Watch);
                Thread sending = StartThread(connection.Run);
                Thread listing = StartThread(() => Save(folder, ApiFile, Listings.Api));
                WaitHandle[] signals = { stopping, hasUnfinished };
                for (int woken; (woken = WaitHandle.WaitAny(signals, WatchMs)) != 0;)
                {
                    if (woken == 1) Safely(scheduler.Finish);
                    Safely(Watch);
                }
                foreach (Subscription subscription in subscriptions) Safely(() => subscription.Follow(null));
                surveyor.Stop();
                connection.Stop();
                sending.Join();
                long lostCount = connection.HasSaidGoodbye ? 0 : outbox.TakeUndeliveredCount();
                string[] lost = { "LOST     " + lostCount + " events: MACE closed with no recorder connected" };
                if (lostCount > 0) Save(folder, ReportFile, () => lost.Concat(Listings.Report(binder)));
                listing.Join();
            }
            catch (ThreadAbortException)
            {
                // MACE is exiting.
            }
            catch (BindingException error)
            {
                Save(folder, ReportFile, () => new[] { "The plug-in has stopped: " + error.Message });
            }
            catch (Exception error)
            {
                Save(
                    folder, ReportFile,
                    () => new[] { "The plug-in has stopped. Run `heat mace install` again.", error.ToString() });
            }
        }

        private static Uri ReadAddress(string folder)
        {
            string text = File.ReadAllText(Path.Combine(folder, AddressFile)).Trim();
            Uri address;
            if (Uri.TryCreate(text.Contains("://") ? text : "mace://" + text, UriKind.Absolute, out address)
                && address.Scheme == "mace" && address.Port > 0)
                return address;
            throw new BindingException("{0} has '{1}', which is not mace://ADDRESS:PORT", AddressFile, text);
        }

        private void Save(string folder, string name, Func<IEnumerable<string>> lines)
        {
            Safely(() => File.WriteAllLines(Path.Combine(folder, name), lines().ToArray()));
        }

        private void Safely(Action action)
        {
            try
            {
                action();
            }
            catch (Exception error)
            {
                notices.Warn("the plug-in met " + error.GetType().Name + ": " + error.Message);
            }
        }

        private void Bind(Binder binder, Type hostType)
        {
            binder.Bind(
                "mission", binding => missions = new MissionReader(layout["mission"], binder, hostType, binding));
            if (missions != null)
            {
                copier = new PictureCopier(layout, binder, missions.Type);
                BindSignal(binder, "on_frame", OnFrame);
                BindSignal(binder, "on_state_change", argument => Observe());
                BindSignal(binder, "on_arrival", OnArrival);
                foreach (Table table in layout.Tables.Where(table => table.Shape == "callback"))
                    binder.Bind(table.Name, binding => BindCallback(binder, table, Members.Steps(binding.Member)));
            }
            binder.Finish(layout);
        }

        private void BindSignal(Binder binder, string field, Action<object> handle)
        {
            binder.Bind(
                field, entry => Subscribe(field, new Subscription(missions.Type, Members.Steps(entry.Member)), handle));
        }

        private void BindCallback(Binder binder, Table table, string[] steps)
        {
            if (table.Name == "transmitter" && !Subscription.HasEvent(missions.Type, steps))
            {
                transmitters = new ListPoller(table, binder, missions.Type, steps);
                return;
            }
            var subscription = new Subscription(missions.Type, steps);
            Subscribe(table.Name, subscription, CallbackHandler(binder, table, subscription));
        }

        private void Subscribe(string field, Subscription subscription, Action<object> handle)
        {
            Tally failures = notices.Tally("loss", "MACE callbacks that failed in the plug-in: " + field);
            subscription.Handler = argument => Safely(() =>
            {
                try
                {
                    handle(argument);
                }
                catch (Exception)
                {
                    failures.Add();
                    throw;
                }
            });
            subscriptions.Add(subscription);
        }

        private Action<object> CallbackHandler(Binder binder, Table table, Subscription subscription)
        {
            string[] path = Binder.StepsToOne(subscription.ArgumentPath);
            Copier copy = new RowCompiler(binder, null).Compile(subscription.ArgumentType, new Portion(table, path));
            Tally others = notices.Tally("count", "MACE callbacks that were not of the bound type: " + table.Name);
            int timeOffset = table["simulation_time_seconds"].Offset;
            var spares = new ConcurrentBag<RowBuffer>();
            return argument =>
            {
                RowBuffer rows;
                if (!spares.TryTake(out rows)) rows = new RowBuffer(table);
                rows.Count = 0;
                bool isRead = copy(argument, rows, 0);
                if (rows.Count > 0)
                {
                    // Reading the mission also queues a change of state that nothing has announced yet.
                    *(double*)(rows[0] + timeOffset) = missions.Observe(host, outbox);
                    outbox.Add(new Item { Table = table, Row = rows.Copy(0) });
                }
                else if (isRead) others.Add();
                spares.Add(rows);
            };
        }

        private void Observe()
        {
            if (missions != null) missions.Observe(host, outbox);
        }

        private void OnFrame(object argument)
        {
            scheduler.OnFrame();
            surveyor.OnFrame(outbox);
        }

        private void OnArrival(object change)
        {
            if (connection.IsWatched) copier.NoteArrivals(change as NotifyCollectionChangedEventArgs);
        }

        /// <summary>
        /// Polls for what MACE may not announce: a new mission object, a change of state, or its frames.
        /// </summary>
        private void Watch()
        {
            if (missions == null) return;
            object mission = missions.Find(host);
            foreach (Subscription subscription in subscriptions) Safely(() => subscription.Follow(mission));
            double seconds = missions.Observe(host, outbox);
            if (!missions.IsRunning && !missions.IsPaused) copier.ForgetArrivals();
            scheduler.TakeIfNoFrameWill();
            Safely(() => surveyor.Watch(Outbox.NowNs()));
            if (transmitters == null) return;
            if (connection.IsWatched && (missions.IsRunning || connection.IsPreviewed))
                transmitters.Poll(mission, seconds, Outbox.NowNs(), outbox);
            else transmitters.Forget();
        }
    }
}
