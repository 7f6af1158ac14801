using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Collections.Specialized;
using System.Linq;
using System.Reflection;

namespace HeatBridge
{
    /// <summary>
    /// Copies every entity into a picture: a RowBuffer for each table. One thread at a time may take one.
    /// </summary>
    internal sealed unsafe class Camera
    {
        private const int MostEntities = 500000, MostArrivals = 100000;
        private const ulong Nobody = ulong.MaxValue;

        private readonly Layout layout;
        private readonly Table entities;
        private readonly Patience patience = new Patience();
        private readonly ConcurrentQueue<object> arrivals = new ConcurrentQueue<object>();
        private readonly Dictionary<ulong, object> unseen = new Dictionary<ulong, object>();
        private readonly RowBuffer keyRow;
        private readonly Tally keyless, surplus;
        private readonly int keyOffset, unreadOffset, leavingOffset;
        private Action<object, Action<object>> visitEntities = delegate { };
        private Copier copyEntity, copyKey, copyWeather;
        private Copier[] copiers = new Copier[0];
        private Table[] copied = new Table[0];
        private Type entityType;
        private RowBuffer[] picture;

        public Camera(Layout layout, Binder binder, Type missionType)
        {
            this.layout = layout;
            entities = layout["entities"];
            keyRow = new RowBuffer(entities);
            keyOffset = entities["key"].Offset;
            unreadOffset = entities["unread"].Offset;
            leavingOffset = entities["leaving"].Offset;
            keyless = binder.Notices.Tally("loss", "entity rows that had no id");
            surplus = binder.Notices.Tally("loss", "entities beyond the plug-in's limit");
            binder.Bind("weather", binding => copyWeather = new RowCompiler(binder, patience).Compile(
                "weather", layout["weather"].Columns, missionType, Binder.StepsToOne(Members.Steps(binding.Member))));
            binder.Bind("entities", binding => BindEntities(binder, missionType, binding));
        }

        /// <summary>
        /// Remembers what a CollectionChanged event adds, in case it is gone again before the next picture.
        /// </summary>
        public void NoteArrivals(NotifyCollectionChangedEventArgs change)
        {
            if (change == null || change.NewItems == null || entityType == null) return;
            foreach (object item in change.NewItems)
            {
                if (arrivals.Count < MostArrivals) arrivals.Enqueue(item);
                else surplus.Add();
            }
        }

        public void ForgetArrivals()
        {
            for (object item; arrivals.TryDequeue(out item);)
            {
            }
        }

        public void Take(object mission, RowBuffer[] into)
        {
            picture = into;
            patience.PictureNumber++;
            if (copyWeather != null) copyWeather(mission, picture[layout["weather"].Number], 0);
            TakeArrivals();
            visitEntities(mission, entity => Copy(entity));
            foreach (object entity in unseen.Values.ToArray())
            {
                long row = Copy(entity);
                if (row != 0) *(bool*)(row + leavingOffset) = true;
            }
            // The recorder's spare row.
            picture[entities.Number].Add(0);
        }

        private void BindEntities(Binder binder, Type missionType, Binding binding)
        {
            string[] steps = Binder.StepsToMany(missionType, Members.Steps(binding.Member));
            Type type = Binder.TypeAt(missionType, steps);
            copyKey = new RowCompiler(binder, null).Compile("entities", new[] { entities["key"] }, type, new string[0]);
            if (!binder.Bound.ContainsKey("entities.key")) throw new BindingException("entities.key is not bound");
            copyEntity = new RowCompiler(binder, patience).Compile("entities", entities.Columns, type, new string[0]);
            var found = new Dictionary<Table, Copier>();
            foreach (Table table in layout.Tables.Where(table => table.Shape == "part" || table.Shape == "list"))
            {
                binder.Bind(table.Name, one =>
                {
                    string[] path = Members.Steps(one.Member);
                    path = table.Shape == "part" ? Binder.StepsToOne(path) : Binder.StepsToMany(type, path);
                    found[table] = new RowCompiler(binder, patience).Compile(table.Name, table.Columns, type, path);
                });
            }
            copied = found.Keys.ToArray();
            copiers = copied.Select(table => found[table]).ToArray();
            visitEntities = Binder.Visitor(missionType, steps);
            entityType = type;
        }

        private void TakeArrivals()
        {
            unseen.Clear();
            object item;
            for (int left = arrivals.Count; left > 0 && arrivals.TryDequeue(out item); left--)
            {
                // A dictionary announces pairs of key and entity.
                PropertyInfo value =
                    item == null || entityType.IsInstanceOfType(item) ? null : item.GetType().GetProperty("Value");
                object entity = value == null ? item : value.GetValue(item, null);
                keyRow.Count = 0;
                if (entityType.IsInstanceOfType(entity) && copyKey(entity, keyRow, 0))
                    unseen[*(ulong*)(keyRow[0] + keyOffset)] = entity;
            }
        }

        /// <summary>Gives the address of the entity's row, or 0 if it has none.</summary>
        private long Copy(object entity)
        {
            RowBuffer rows = picture[entities.Number];
            int number = rows.Count;
            if (number == MostEntities)
            {
                surplus.Add();
                return 0;
            }
            int unread = copyEntity(entity, rows, number) ? 0 : entities.UnreadBit;
            ulong key = rows.Count == number ? Nobody : *(ulong*)(rows[number] + keyOffset);
            if (key == Nobody)
            {
                keyless.Add();
                rows.Count = number;
                return 0;
            }
            if (unseen.Count > 0) unseen.Remove(key);
            for (int at = 0; at < copiers.Length; at++)
                if (!copiers[at](entity, picture[copied[at].Number], number)) unread |= copied[at].UnreadBit;
            *(ushort*)(rows[number] + unreadOffset) = (ushort)unread;
            return rows[number];
        }
    }
}
