using System;
using System.Collections.Concurrent;

namespace HeatBridge
{
    /// <summary>
    /// Reads the mission's row, from any thread, and queues it whenever more than its time has changed.
    /// </summary>
    internal sealed class MissionReader
    {
        public readonly Type Type;
        public readonly Func<object, object> Find;
        public readonly Copier Copy;

        private readonly Table table;
        private readonly ConcurrentBag<RowBuffer> spares = new ConcurrentBag<RowBuffer>();
        private readonly int timeOffset, stateOffset;
        private readonly byte running, paused;
        private volatile bool isRunning, isPaused;

        public MissionReader(Table table, Binder binder, Type hostType, Binding binding)
        {
            string[] steps = Members.Steps(binding.Member);
            this.table = table;
            Type = Binder.TypeAt(hostType, steps);
            Find = Binder.Getter(hostType, steps);
            Copy = new RowCompiler(binder, null).Compile(Type, new Portion(table, new string[0]));
            timeOffset = table["time"].Offset;
            stateOffset = table["state"].Offset;
            running = binder.Bound.ContainsKey("mission.state") ? table["state"].Choices["RUNNING"] : (byte)0;
            paused = table["state"].Choices["PAUSED"];
        }

        public bool IsRunning
        {
            get { return isRunning; }
        }

        public bool IsPaused
        {
            get { return isPaused; }
        }

        /// <summary>Gives the mission's time as MACE states it, or NaN.</summary>
        public double Observe(object host, Outbox outbox)
        {
            RowBuffer rows;
            if (!spares.TryTake(out rows)) rows = new RowBuffer(table);
            try
            {
                for (;;)
                {
                    long statusCount = outbox.StatusCount;
                    rows.Count = 0;
                    Copy(Find(host), rows, 0);
                    if (rows.Count == 0) return double.NaN;
                    byte[] row = rows.Copy(0), summary = rows.Copy(0);
                    Array.Clear(summary, timeOffset, sizeof(double));
                    if (!outbox.TryAddStatus(new Item { Table = table, Row = row }, summary, statusCount)) continue;
                    isRunning = row[stateOffset] == running;
                    isPaused = row[stateOffset] == paused;
                    return BitConverter.ToDouble(row, timeOffset);
                }
            }
            finally
            {
                spares.Add(rows);
            }
        }
    }
}
