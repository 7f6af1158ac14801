using System;
using System.Linq;

namespace HeatBridge
{
    /// <summary>
    /// Reads a list of transmitters from time to time, and queues its rows as an event for each would have.
    /// </summary>
    internal sealed unsafe class ListPoller
    {
        /// <summary>How often it queues the rows that have changed, and how often all, lest they time out.</summary>
        private const long PollNs = 200000000, RepeatNs = 2000000000;

        private readonly Table table;
        private readonly Copier copy;
        private readonly RowBuffer rows;
        private byte[][] before = { };
        private long pollDueNs, repeatDueNs;

        public ListPoller(Table table, Binder binder, Type missionType, string[] steps)
        {
            this.table = table;
            rows = new RowBuffer(table);
            string[] toEach = Binder.StepsToMany(missionType, steps);
            if (!toEach.Contains(Members.Each))
                throw new BindingException("{0} is neither an event nor a list", string.Join(".", steps));
            copy = new RowCompiler(binder, null).Compile(missionType, new Portion(table, toEach));
        }

        /// <summary>Makes the next poll queue every row.</summary>
        public void Forget()
        {
            pollDueNs = repeatDueNs = 0;
        }

        public void Poll(object mission, double missionSeconds, long nowNs, Outbox outbox)
        {
            if (nowNs < pollDueNs) return;
            pollDueNs = nowNs + PollNs;
            if (nowNs >= repeatDueNs)
            {
                repeatDueNs = nowNs + RepeatNs;
                before = new byte[0][];
            }
            rows.Count = 0;
            copy(mission, rows, 0);
            int timeOffset = table["simulation_time_seconds"].Offset;
            byte[][] now = Enumerable.Range(0, rows.Count).Select(number => rows.Copy(number)).ToArray();
            for (int number = 0; number < now.Length; number++)
            {
                if (number < before.Length && Outbox.IsSame(now[number], before[number])) continue;
                *(double*)(rows[number] + timeOffset) = missionSeconds;
                outbox.Add(new Item { Table = table, Row = rows.Copy(number) });
            }
            before = now;
        }
    }
}
