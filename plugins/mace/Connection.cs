using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Net.Sockets;
using System.Threading;

namespace HeatBridge
{
    /// <summary>
    /// The connection to the recorder, which is made again whenever it is lost. It has threads of its own.
    /// </summary>
    internal sealed class Connection
    {
        private const int RetryMs = 250, HeartbeatMs = 250, AnswerMs = 5000, StalledSendMs = 30000, FarewellMs = 1000;

        /// <summary>Pictures that have been sent, whose memory can be used again.</summary>
        public readonly ConcurrentQueue<RowBuffer[]> SparePictures = new ConcurrentQueue<RowBuffer[]>();

        private readonly string instance = Guid.NewGuid().ToString();
        private readonly Uri recorder;
        private readonly Layout layout;
        private readonly Binder binder;
        private readonly Outbox outbox;
        private readonly Action observeMission;
        private readonly ManualResetEvent stopping = new ManualResetEvent(false);
        private volatile Demand demand;

        public Connection(Uri recorder, Layout layout, Binder binder, Outbox outbox, Action observeMission)
        {
            this.recorder = recorder;
            this.layout = layout;
            this.binder = binder;
            this.outbox = outbox;
            this.observeMission = observeMission;
        }

        /// <summary>
        /// Whether the recorder has asked for a picture that has not been taken yet, or did so lately.
        /// </summary>
        public bool IsWatched
        {
            get
            {
                Demand now = demand;
                return now != null
                    && (now.Wanted > now.Taken || Outbox.NowNs() - Interlocked.Read(ref now.DueNs) < 2e9);
            }
        }

        /// <summary>Whether the recorder wants pictures of a mission that is not running.</summary>
        public bool IsPreviewed
        {
            get
            {
                Demand now = demand;
                return now != null && now.IsPreview;
            }
        }

        /// <summary>Whether a recorder was there to the end, and so was sent everything.</summary>
        public bool HasSaidGoodbye { get; private set; }

        /// <summary>If a picture is due, counts it as taken.</summary>
        public bool TakeDemand()
        {
            Demand now = demand;
            if (now == null || now.Taken >= now.Wanted || Outbox.NowNs() < Interlocked.Read(ref now.DueNs))
                return false;
            now.Taken++;
            return true;
        }

        /// <summary>Undoes TakeDemand, for a picture that could not be taken and so is still due.</summary>
        public void ReturnDemand()
        {
            Demand now = demand;
            if (now != null && now.Taken > 0) now.Taken--;
        }

        public void Stop()
        {
            stopping.Set();
            outbox.HasNews.Set();
        }

        public void Run()
        {
            do
            {
                try
                {
                    using (var client = new TcpClient(recorder.DnsSafeHost, recorder.Port)) Serve(client);
                }
                catch (Exception error)
                {
                    // A recorder that is absent or has gone is no fault. What it has missed waits in the outbox.
                    if (!(error is SocketException || error is IOException))
                        binder.Notices.Warn("the plug-in dropped its connection: " + error.Message);
                }
                demand = null;
            }
            while (!stopping.WaitOne(RetryMs));
        }

        private void Serve(TcpClient client)
        {
            client.NoDelay = true;
            client.SendTimeout = StalledSendMs;
            client.ReceiveTimeout = AnswerMs;
            var wire = new Wire(client.GetStream());
            var reader = new BinaryReader(client.GetStream());
            var fresh = new Demand();
            wire.WriteHello(instance, outbox.EndBacklog(), layout, binder);
            ReadRequest(reader, fresh);
            outbox.Rewind();
            observeMission();
            demand = fresh;
            client.ReceiveTimeout = 0;
            Thread listening = Bridge.StartThread(() => Listen(reader, fresh));
            var told = new HashSet<string>();
            for (bool isLast = false; !isLast && listening.IsAlive; outbox.HasNews.WaitOne(isLast ? 0 : HeartbeatMs))
            {
                isLast = stopping.WaitOne(0);
                if (outbox.HasRoomForNotices) AddNotices(told);
                Item[] items = outbox.TakeUnsent();
                wire.Write(items);
                foreach (Item item in items.Where(item => item.Picture != null)) SparePictures.Enqueue(item.Picture);
            }
            if (!listening.IsAlive) return;
            wire.WriteGoodbye();
            HasSaidGoodbye = true;
            // Closing with a request unread would reset the connection, and with it what was last sent.
            client.Client.Shutdown(SocketShutdown.Send);
            listening.Join(FarewellMs);
        }

        private void AddNotices(HashSet<string> told)
        {
            foreach (string warning in binder.Notices.Warnings.Where(told.Add))
                outbox.Add(new Item { Notice = Wire.NoticeText("warning", warning, 1) });
            foreach (Tally tally in binder.Notices.Tallies)
            {
                long count = tally.Take();
                if (count > 0) outbox.Add(new Item { Notice = Wire.NoticeText(tally.Kind, tally.What, count) });
            }
        }

        private void Listen(BinaryReader reader, Demand into)
        {
            try
            {
                for (;;) ReadRequest(reader, into);
            }
            catch (Exception)
            {
                // The sending thread sees that this one has ended.
                outbox.HasNews.Set();
            }
        }

        private void ReadRequest(BinaryReader reader, Demand into)
        {
            long acknowledged = reader.ReadInt64(), wanted = reader.ReadInt64(), delayNs = reader.ReadInt64();
            outbox.Acknowledge(acknowledged);
            into.IsPreview = delayNs < 0;
            if (wanted <= into.Wanted) return;
            Interlocked.Exchange(ref into.DueNs, Outbox.NowNs() + delayNs);
            Interlocked.Exchange(ref into.Wanted, wanted);
        }

        /// <summary>
        /// The pictures that one connection has asked for. MACE does no copying that nobody waits for.
        /// </summary>
        private sealed class Demand
        {
            public long Wanted, Taken, DueNs;
            public volatile bool IsPreview;
        }
    }
}
