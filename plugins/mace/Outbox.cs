using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Threading;

namespace HeatBridge
{
    /// <summary>One thing to send: an event's row, the mission's row, a notice or a picture.</summary>
    internal sealed class Item
    {
        public long Sequence, TimeNs;
        public Table Table;
        public byte[] Row;
        public string Notice;
        public RowBuffer[] Picture;

        public bool IsCallback
        {
            get { return Table != null && Table.Shape == "callback"; }
        }
    }

    /// <summary>
    /// What is on its way to the recorder, in order. All but pictures is kept until the recorder has acknowledged it.
    /// The lock is never held across a call into MACE or the network.
    /// </summary>
    internal sealed class Outbox
    {
        public const int MostCallbacks = 100000;
        private const int MostOthers = 10000;

        public readonly AutoResetEvent HasNews = new AutoResetEvent(false);

        private readonly object gate = new object();
        private readonly Tally dropped;
        private readonly Queue<Item> sent = new Queue<Item>();
        private Queue<Item> unsent = new Queue<Item>();
        private Item acknowledgedStatus;
        private long sequence, statusCount;
        private int callbackCount;
        private byte[] status;

        public Outbox(Notices notices)
        {
            dropped = notices.Tally("loss", "MACE events beyond the plug-in's queue");
        }

        public long StatusCount
        {
            get { return Interlocked.Read(ref statusCount); }
        }

        /// <summary>How many events no recorder has acknowledged or been told of as lost.</summary>
        public long TakeUndeliveredCount()
        {
            lock (gate) return callbackCount + dropped.Take();
        }

        /// <summary>Whether a notice may be queued. Notices can wait, and leave room for changes of state.</summary>
        public bool HasRoomForNotices
        {
            get
            {
                lock (gate) return sent.Count + unsent.Count - callbackCount < MostOthers / 2;
            }
        }

        public static long NowNs()
        {
            return (long)(Stopwatch.GetTimestamp() * (1e9 / Stopwatch.Frequency));
        }

        public void Add(Item item)
        {
            lock (gate)
            {
                if (item.IsCallback && callbackCount == MostCallbacks)
                {
                    dropped.Add();
                    return;
                }
                if (item.IsCallback) callbackCount++;
                item.Sequence = ++sequence;
                item.TimeNs = NowNs();
                unsent.Enqueue(item);
                if (unsent.Count > 1) return;
            }
            HasNews.Set();
        }

        /// <summary>
        /// Adds the mission's row if `summary` is news. False if another thread has added one since StatusCount was
        /// `countBeforeReading`, so that this one may be the older.
        /// </summary>
        public bool TryAddStatus(Item item, byte[] summary, long countBeforeReading)
        {
            lock (gate)
            {
                if (statusCount != countBeforeReading) return false;
                if (IsSame(summary, status) || sent.Count + unsent.Count - callbackCount >= MostOthers) return true;
                status = summary;
                statusCount++;
                Add(item);
                return true;
            }
        }

        /// <summary>Makes the next status count as news, and gives the last sequence number before it.</summary>
        public long EndBacklog()
        {
            lock (gate)
            {
                status = null;
                return sequence;
            }
        }

        public Item[] TakeUnsent()
        {
            lock (gate)
            {
                Item[] items = unsent.ToArray();
                unsent.Clear();
                foreach (Item item in items)
                    if (item.Picture == null) sent.Enqueue(item);
                return items;
            }
        }

        public void Acknowledge(long upTo)
        {
            lock (gate)
            {
                while (sent.Count > 0 && sent.Peek().Sequence <= upTo)
                {
                    Item item = sent.Dequeue();
                    if (item.IsCallback) callbackCount--;
                    else if (item.Row != null) acknowledgedStatus = item;
                }
            }
        }

        /// <summary>
        /// Queues again, for a new connection, all that is unacknowledged and the status that came before it.
        /// </summary>
        public void Rewind()
        {
            lock (gate)
            {
                IEnumerable<Item> again = new[] { acknowledgedStatus }.Concat(sent).Concat(unsent);
                unsent = new Queue<Item>(again.Where(item => item != null && item.Picture == null));
                sent.Clear();
                acknowledgedStatus = null;
            }
        }

        public static bool IsSame(byte[] one, byte[] other)
        {
            if (other == null) return false;
            for (int at = 0; at < one.Length; at++)
                if (one[at] != other[at]) return false;
            return true;
        }
    }
}
