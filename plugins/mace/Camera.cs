using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Collections.Specialized;
using System.Linq;
using System.Reflection;

namespace HeatBridge
{
    /// <summary>
    /// Copies every entity into a picture: a RowBuffer for each table. The entities' own rows come first, because they
    /// move with every frame, and then their equipment. One thread at a time may work on a picture.
    /// </summary>
    internal sealed class Camera
    {
        private const int MostEntities = 500000, MostArrivals = 100000, StepsBetweenClockReadings = 128;
        private const ulong Nobody = ulong.MaxValue;

        private readonly Table entities, weather;
        private readonly Patience patience = new Patience();
        private readonly ConcurrentQueue<object> arrivals = new ConcurrentQueue<object>();
        private readonly Dictionary<ulong, object> unseen = new Dictionary<ulong, object>();
        private readonly List<object> listed = new List<object>(), pictured = new List<object>();
        private readonly RowBuffer keyRow;
        private readonly Tally keyless, surplus;
        private readonly int keyOffset, unreadOffset, leavingOffset;
        private Action<object, Action<object>> visitEntities = delegate { };
        private Copier copyKey, copyWeather;
        private TableSet ownRow, equipment;
        private Type entityType;
        private RowBuffer[] picture;
        private IEnumerator<bool> steps;

        public Camera(Layout layout, Binder binder, Type missionType)
        {
            entities = layout["entities"];
            weather = layout["weather"];
            keyRow = new RowBuffer(entities);
            keyOffset = entities["key"].Offset;
            unreadOffset = entities["unread"].Offset;
            leavingOffset = entities["leaving"].Offset;
            keyless = binder.Notices.Tally("loss", "entity rows that had no id");
            surplus = binder.Notices.Tally("loss", "entities beyond the plug-in's limit");
            binder.Bind(weather.Name, binding => copyWeather = new RowCompiler(binder, patience).Compile(
                weather.Name, weather.Columns, missionType, Binder.StepsToOne(Members.Steps(binding.Member))));
            binder.Bind(entities.Name, binding => BindEntities(layout, binder, missionType, binding));
        }

        /// <summary>Remembers what a CollectionChanged event adds, in case it is gone by the next picture.</summary>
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

        public void Begin(object mission, RowBuffer[] into)
        {
            picture = into;
            patience.PictureNumber++;
            listed.Clear();
            pictured.Clear();
            unseen.Clear();
            if (copyWeather != null) copyWeather(mission, picture[weather.Number], 0);
            // Counted first, so that an arrival that is not listed has surely left again.
            int arrivalCount = arrivals.Count;
            visitEntities(mission, listed.Add);
            steps = Steps(arrivalCount).GetEnumerator();
        }

        /// <summary>Copies until the picture is whole, which it then says, or until the deadline has passed.</summary>
        public bool Continue(long deadlineNs)
        {
            for (int count = 1; steps.MoveNext(); count++)
                if (count % StepsBetweenClockReadings == 0 && Outbox.NowNs() > deadlineNs) return false;
            return true;
        }

        private IEnumerable<bool> Steps(int arrivalCount)
        {
            for (int taken = 0; taken < arrivalCount; taken++) yield return TakeArrival();
            foreach (object entity in listed) yield return CopyOwnRow(entity, false);
            foreach (object entity in unseen.Values.ToArray()) yield return CopyOwnRow(entity, true);
            for (int number = 0; number < pictured.Count; number++) yield return CopyEquipment(number);
            // The recorder's spare row.
            picture[entities.Number].Add(0);
        }

        private void BindEntities(Layout layout, Binder binder, Type missionType, Binding binding)
        {
            string[] toEach = Binder.StepsToMany(missionType, Members.Steps(binding.Member)), itself = { };
            Type type = Binder.TypeAt(missionType, toEach);
            copyKey = new RowCompiler(binder, null).Compile(entities.Name, new[] { entities["key"] }, type, itself);
            if (!binder.Bound.ContainsKey("entities.key")) throw new BindingException("entities.key is not bound");
            var paths = new Dictionary<Table, string[]>();
            foreach (Table table in layout.Tables.Where(one => one.Shape == "part" || one.Shape == "list"))
            {
                binder.Bind(table.Name, entry =>
                {
                    string[] path = Members.Steps(entry.Member);
                    path = table.Shape == "part" ? Binder.StepsToOne(path) : Binder.StepsToMany(type, path);
                    // Following it is what finds a step that MACE does not have.
                    Binder.TypeAt(type, path);
                    paths[table] = path;
                });
            }
            ownRow = new TableSet(binder, patience, type, new Dictionary<Table, string[]> { { entities, itself } });
            equipment = new TableSet(binder, patience, type, paths);
            visitEntities = Binder.Visitor(missionType, toEach);
            entityType = type;
        }

        private unsafe bool TakeArrival()
        {
            object item;
            if (!arrivals.TryDequeue(out item) || item == null) return false;
            // A dictionary announces pairs of key and entity.
            PropertyInfo value = entityType.IsInstanceOfType(item) ? null : item.GetType().GetProperty("Value");
            object entity = value == null ? item : value.GetValue(item, null);
            keyRow.Count = 0;
            if (!entityType.IsInstanceOfType(entity) || !copyKey(entity, keyRow, 0)) return false;
            unseen[*(ulong*)(keyRow[0] + keyOffset)] = entity;
            return true;
        }

        private unsafe bool CopyOwnRow(object entity, bool isLeaving)
        {
            RowBuffer rows = picture[entities.Number];
            int number = rows.Count;
            int unread = number == MostEntities ? 0 : ownRow.Copy(entity, picture, number);
            ulong key = rows.Count == number ? Nobody : *(ulong*)(rows[number] + keyOffset);
            if (key == Nobody)
            {
                (number == MostEntities ? surplus : keyless).Add();
                rows.Count = number;
                return false;
            }
            if (unseen.Count > 0) unseen.Remove(key);
            *(ushort*)(rows[number] + unreadOffset) = (ushort)unread;
            *(bool*)(rows[number] + leavingOffset) = isLeaving;
            pictured.Add(entity);
            return true;
        }

        private unsafe bool CopyEquipment(int number)
        {
            int unread = equipment.Copy(pictured[number], picture, number);
            if (unread != 0) *(ushort*)(picture[entities.Number][number] + unreadOffset) |= (ushort)unread;
            return unread == 0;
        }
    }
}
