using System;
using System.Collections.Generic;
using System.Linq;

namespace HeatBridge
{
    /// <summary>
    /// Takes what rarely changes from the picture before, in place of asking MACE. No event is derived from any of it.
    /// Each entity has its turn to be read afresh once in MostAgeNs, so no value is older than that.
    /// </summary>
    internal sealed unsafe class Carryover
    {
        private const long MostAgeNs = 100000000;

        /// <summary>How many entities in a row may have left, for the next to be found in the picture before.</summary>
        private const int LongestGap = 64;

        private static readonly string[] TableNames = { "lights", "iff", "networks", "stores", "children" };

        private static readonly string[] ColumnNames =
        {
            "team", "eoir_mode", "dis_site", "dis_application", "dis_entity", "type_name", "name",
        };

        /// <summary>The tables that are carried over, and the columns of the entity's own row.</summary>
        public readonly Table[] Tables;
        public readonly ColumnLayout[] Columns;

        private readonly ByteRange[] cells;
        private readonly int entitiesNumber, keyOffset, unreadOffset;
        private object[] entitiesBefore = { }, entities = { };
        private RowBuffer[] before, picture;
        private long beforeNs, pictureNs;
        private int countBefore, entityCount, nextEntity;

        public Carryover(Layout layout)
        {
            Table own = layout["entities"];
            Tables = TableNames.Select(name => layout[name]).ToArray();
            Columns = own.Columns.Where(column => ColumnNames.Contains(column.Name)).ToArray();
            entitiesNumber = own.Number;
            keyOffset = own["key"].Offset;
            unreadOffset = own["unread"].Offset;
            var ranges = new List<ByteRange>();
            foreach (ColumnLayout column in Columns)
            {
                if (ranges.Count == 0 || ranges.Last().Start + ranges.Last().Length != column.Offset)
                    ranges.Add(new ByteRange { Start = column.Offset });
                ranges.Last().Length += column.Width;
            }
            cells = ranges.ToArray();
        }

        /// <summary>Starts on a picture of `pictured`. The last one must not have been used again.</summary>
        public void Begin(RowBuffer[] into, List<object> pictured, long nowNs)
        {
            picture = into;
            pictureNs = nowNs;
            nextEntity = 0;
            entityCount = pictured.Count;
            if (entities.Length < entityCount) entities = new object[2 * entityCount];
            pictured.CopyTo(entities);
        }

        /// <summary>Makes the picture the one to carry over from.</summary>
        public void Finish()
        {
            object[] spare = entitiesBefore;
            entitiesBefore = entities;
            entities = spare;
            countBefore = entityCount;
            before = picture;
            beforeNs = pictureNs;
        }

        /// <summary>
        /// Fills in as many entities in a row as it can from number `first`, and says how many. If none, that entity
        /// has to be read from MACE. Each call must start further on.
        /// </summary>
        public int CarryFrom(int first)
        {
            int earlier = pictureNs - beforeNs < MostAgeNs ? Find(entities[first]) : -1;
            if (earlier < 0) return 0;
            RowBuffer rows = picture[entitiesNumber], rowsBefore = before[entitiesNumber];
            int count = 0, most = Math.Min(entityCount - first, countBefore - earlier);
            for (; count < most && entities[first + count] == entitiesBefore[earlier + count]; count++)
                if (!CarryCells((byte*)rowsBefore[earlier + count], (byte*)rows[first + count])) break;
            if (count == 0) return 0;
            nextEntity = earlier + count;
            foreach (Table table in Tables)
                picture[table.Number].AddRowsOf(before[table.Number], earlier, count, first - earlier);
            return count;
        }

        /// <summary>False if the entity has another id now, could not be read last time, or has its turn.</summary>
        private bool CarryCells(byte* from, byte* to)
        {
            ulong key = *(ulong*)(to + keyOffset);
            if (*(ulong*)(from + keyOffset) != key || *(ushort*)(from + unreadOffset) != 0 || HasTurn(key))
                return false;
            foreach (ByteRange range in cells)
            {
                // For so few bytes this is quicker than the library's call.
                int at = range.Start, end = at + range.Length;
                for (; at + 8 <= end; at += 8) *(long*)(to + at) = *(long*)(from + at);
                for (; at < end; at++) to[at] = from[at];
            }
            return true;
        }

        /// <summary>The entity's number in the picture before, or -1. MACE mostly keeps their order.</summary>
        private int Find(object entity)
        {
            int end = Math.Min(nextEntity + LongestGap + 1, countBefore);
            for (int number = nextEntity; number < end; number++)
            {
                if (entitiesBefore[number] != entity) continue;
                nextEntity = number + 1;
                return number;
            }
            return -1;
        }

        /// <summary>Whether its turn came since the picture before. Each 128 ids in a row share a turn.</summary>
        private bool HasTurn(ulong key)
        {
            var shiftNs = (long)((key >> 7) * 0x9E3779B97F4A7C15 >> 32);
            return (pictureNs + shiftNs) % MostAgeNs < pictureNs - beforeNs;
        }

        private sealed class ByteRange
        {
            public int Start, Length;
        }
    }
}
