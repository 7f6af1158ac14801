using System;
using System.Linq;
using System.Threading;

namespace HeatBridge
{
    /// <summary>
    /// Decides when a picture is taken and on which thread, and counts those that may mix two of MACE's frames.
    /// </summary>
    internal sealed class PictureScheduler
    {
        /// <summary>After this long in a frame, a small mission's equipment too is left for later.</summary>
        private const long FrameShareNs = 3500000;

        /// <summary>How long a running mission may go without a frame event: its first, and each later one.</summary>
        private const long FirstFrameNs = 200000000, NextFrameNs = 1000000000;

        /// <summary>Whether `on_frame` is bound.</summary>
        public bool HasFrameEvent;

        private readonly object host;
        private readonly Layout layout;
        private readonly MissionReader missions;
        private readonly PictureCopier copier;
        private readonly Connection connection;
        private readonly Outbox outbox;
        private readonly AutoResetEvent hasUnfinished;
        private readonly Tally outsideFrames, overtaken;
        private readonly int missionNumber;
        private RowBuffer[] picture;
        private long frameCount, pictureFrame, awaitingFrameSinceNs = Outbox.NowNs();
        private int isTaking;

        /// <summary>When `hasUnfinished` is set, the bridge's thread must call Finish.</summary>
        public PictureScheduler(
            object host, Layout layout, MissionReader missions, PictureCopier copier, Connection connection,
            Outbox outbox, Notices notices, AutoResetEvent hasUnfinished)
        {
            this.host = host;
            this.layout = layout;
            this.missions = missions;
            this.copier = copier;
            this.connection = connection;
            this.outbox = outbox;
            this.hasUnfinished = hasUnfinished;
            missionNumber = layout["mission"].Number;
            outsideFrames = notices.Tally("count", "pictures taken outside a MACE frame");
            overtaken = notices.Tally("count", "pictures whose equipment was read over a frame late");
        }

        /// <summary>MACE has ended a frame, and moves nothing until this returns.</summary>
        public void OnFrame()
        {
            Interlocked.Increment(ref frameCount);
            Interlocked.Exchange(ref awaitingFrameSinceNs, Outbox.NowNs());
            TakeIfDue(true);
        }

        /// <summary>For the bridge's thread: takes pictures of a mission at rest, or of one with no frames.</summary>
        public void TakeIfNoFrameWill()
        {
            long nowNs = Outbox.NowNs();
            long longestWaitNs = Interlocked.Read(ref frameCount) > 0 ? NextFrameNs : HasFrameEvent ? FirstFrameNs : 0;
            if (!missions.IsRunning) Interlocked.Exchange(ref awaitingFrameSinceNs, nowNs);
            bool hasNoFrames = nowNs - Interlocked.Read(ref awaitingFrameSinceNs) >= longestWaitNs;
            if (hasNoFrames || (connection.IsPreviewed && !missions.IsRunning)) TakeIfDue(false);
        }

        /// <summary>Completes the picture that a frame has left unfinished.</summary>
        public void Finish()
        {
            Work(() => copier.Continue(long.MaxValue));
        }

        private void TakeIfDue(bool isInFrame)
        {
            // The recorder would discard it, and with it the entities that came and went just before the pause.
            if (missions.IsPaused && !connection.IsPreviewed) return;
            object mission = missions.Find(host);
            if (mission == null || Interlocked.Exchange(ref isTaking, 1) == 1) return;
            if (connection.TakeDemand()) Work(() => Begin(mission, isInFrame));
            else Interlocked.Exchange(ref isTaking, 0);
        }

        /// <summary>Says whether the picture is whole already.</summary>
        private bool Begin(object mission, bool isInFrame)
        {
            long nowNs = Outbox.NowNs();
            pictureFrame = Interlocked.Read(ref frameCount);
            // The newest spare is the picture before, from which the copier still carries values over.
            if (connection.SparePictures.Count < 2 || !connection.SparePictures.TryDequeue(out picture))
                picture = layout.Tables.Select(table => new RowBuffer(table)).ToArray();
            foreach (RowBuffer rows in picture) rows.Count = 0;
            missions.Observe(host, outbox);
            missions.Copy(mission, picture[missionNumber], 0);
            copier.Begin(mission, picture, nowNs);
            if (isInFrame) return copier.IsSmall && copier.Continue(nowNs + FrameShareNs);
            missions.Observe(host, outbox);
            if (missions.IsRunning) outsideFrames.Add();
            return copier.Continue(long.MaxValue);
        }

        /// <summary>Runs `copy`. If that completes the picture it is sent, and otherwise it is handed over.</summary>
        private void Work(Func<bool> copy)
        {
            try
            {
                if (!copy())
                {
                    hasUnfinished.Set();
                    return;
                }
                if (Interlocked.Read(ref frameCount) != pictureFrame) overtaken.Add();
                // A change of state during the copying must reach the recorder first, which then discards the picture.
                missions.Observe(host, outbox);
                outbox.Add(new Item { Picture = picture });
            }
            catch (Exception)
            {
                connection.ReturnDemand();
                Interlocked.Exchange(ref isTaking, 0);
                throw;
            }
            Interlocked.Exchange(ref isTaking, 0);
        }
    }
}
