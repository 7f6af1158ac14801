using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Collections.Specialized;
using System.Linq;
using System.Reflection;

namespace HeatBridge
{
    /// <summary>
    /// Copies every entity into a picture, which is a RowBuffer for each table. Begin copies all that moves, and so
    /// belongs within a MACE frame. Continue copies the equipment, and may run after the frame on another thread.
    /// One thread at a time may work on a picture.
    /// </summary>
    internal sealed unsafe class PictureCopier
    {
        private const int MostEntities = 500000, MostArrivals = 100000, StepsBetweenClockReadings = 128;
        private const ulong Nobody = ulong.MaxValue;

        /// <summary>Up to this many entities, all of a picture fits in a frame and nothing is carried over.</summary>
        private const int SmallMission = 3000;

        private readonly Table entities, weather;
        private readonly PictureCounter pictures = new PictureCounter();
        private readonly ConcurrentQueue<object> arrivals = new ConcurrentQueue<object>();
        private readonly List<object> pictured = new List<object>();
        private readonly RowBuffer keyRow;
        private readonly Carryover carryover;
        private readonly Tally keyless, surplus, inactive;
        private readonly Notices notices;
        private readonly int keyOffset, domainOffset, unreadOffset, leavingOffset, killedOffset;
        private readonly byte air;
        private Action<object, Action<object>> visitEntities = delegate { };
        private Func<object, bool> isActive;
        private bool hasInactive;

        /// <summary>The names of entities.domain are verified, or else have been seen to find an aircraft.</summary>
        private bool isDomainTrusted;

        private Copier copyKey, copyWeather;
        private TableSet motion, flight, equipment, rarelyChanging;
        private Type entityType;
        private RowBuffer[] picture;
        private IEnumerator<bool> steps;

        public PictureCopier(Layout layout, Binder binder, Type missionType)
        {
            entities = layout["entities"];
            weather = layout["weather"];
            keyRow = new RowBuffer(entities);
            carryover = new Carryover(layout);
            keyOffset = entities["key"].Offset;
            domainOffset = entities["domain"].Offset;
            unreadOffset = entities["unread"].Offset;
            leavingOffset = entities["leaving"].Offset;
            killedOffset = entities["killed"].Offset;
            notices = binder.Notices;
            air = entities["domain"].Choices["AIR"];
            keyless = binder.Notices.Tally("loss", "entity rows that had no id");
            surplus = binder.Notices.Tally("loss", "entities beyond the plug-in's limit");
            inactive = binder.Notices.Tally("count", "entity rows left out because MACE calls them inactive");
            binder.Bind(weather.Name, binding => copyWeather = new RowCompiler(binder, pictures).Compile(
                missionType, new Portion(weather, Binder.StepsToOne(Members.Steps(binding.Member)))));
            binder.Bind(entities.Name, binding => BindEntities(layout, binder, missionType, binding));
        }

        /// <summary>Whether the picture that has been begun is of a small mission.</summary>
        public bool IsSmall
        {
            get { return pictured.Count <= SmallMission; }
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

        /// <summary>Copies the motion and state of every entity, however long that takes.</summary>
        public void Begin(object mission, RowBuffer[] into, long nowNs)
        {
            picture = into;
            pictures.Count++;
            pictured.Clear();
            if (copyWeather != null) copyWeather(mission, picture[weather.Number], 0);
            // Counted first, so that an arrival that is not listed has surely left again.
            int arrivalCount = arrivals.Count;
            hasInactive = false;
            visitEntities(mission, entity => CopyMotion(entity, IsActive(entity)));
            if (hasInactive && pictured.Count == 0)
                notices.Warn("MACE calls every entity inactive: to record them, clear the member of entities.active");
            steps = Steps(arrivalCount, nowNs).GetEnumerator();
        }

        /// <summary>Copies until the picture is whole, which it then says, or until the deadline has passed.</summary>
        public bool Continue(long deadlineNs)
        {
            for (int count = 1; steps.MoveNext(); count++)
                if (count % StepsBetweenClockReadings == 0 && Outbox.NowNs() > deadlineNs) return false;
            return true;
        }

        private IEnumerable<bool> Steps(int arrivalCount, long nowNs)
        {
            bool isSmall = IsSmall;
            var departed = new Dictionary<ulong, object>();
            for (int taken = 0; taken < arrivalCount; taken++) yield return TakeArrival(departed);
            for (int number = 0; number < pictured.Count && departed.Count > 0; number++) departed.Remove(Key(number));
            foreach (object entity in departed.Values) yield return CopyDeparted(entity);
            for (int number = 0; number < pictured.Count; number++) yield return Copy(equipment, number);
            carryover.Begin(picture, pictured, nowNs);
            for (int number = 0; number < pictured.Count;)
            {
                int carriedCount = isSmall ? 0 : carryover.CarryFrom(number);
                if (carriedCount == 0) yield return Copy(rarelyChanging, number++);
                number += carriedCount;
            }
            // The recorder's spare row.
            picture[entities.Number].Add(0);
            carryover.Finish();
        }

        private void BindEntities(Layout layout, Binder binder, Type missionType, Binding binding)
        {
            string[] toEach = Binder.StepsToMany(missionType, Members.Steps(binding.Member)), itself = { };
            Type type = Binder.TypeAt(missionType, toEach);
            var key = new Portion(entities, itself) { Columns = new[] { entities["key"] } };
            copyKey = new RowCompiler(binder, null).Compile(type, key);
            if (!binder.Bound.ContainsKey("entities.key")) throw new BindingException("entities.key is not bound");
            var moving = new Portion(entities, itself) { Columns = entities.Columns.Except(carryover.Columns) };
            var naming = new Portion(entities, itself) { Columns = carryover.Columns, HasRowAlready = true };
            List<Portion> parts = BindParts(layout, binder, type);
            Portion[] flying = parts.Where(part => part.Table.Name == "flight").ToArray();
            Portion[] rare = parts.Where(part => carryover.Tables.Contains(part.Table)).ToArray();
            motion = new TableSet(binder, pictures, type, new[] { moving });
            flight = new TableSet(binder, pictures, type, flying);
            equipment = new TableSet(binder, pictures, type, parts.Except(flying).Except(rare));
            rarelyChanging = new TableSet(binder, pictures, type, new[] { naming }.Concat(rare));
            binder.Bind("entities.active", entry => isActive = Binder.Condition(type, Members.Steps(entry.Member)));
            Binding domain;
            isDomainTrusted = binder.Bound.TryGetValue("entities.domain", out domain) && domain.IsVerified;
            visitEntities = Binder.Visitor(missionType, toEach);
            entityType = type;
        }

        private static List<Portion> BindParts(Layout layout, Binder binder, Type entityType)
        {
            var parts = new List<Portion>();
            foreach (Table table in layout.Tables.Where(one => one.Shape == "part" || one.Shape == "list"))
            {
                binder.Bind(table.Name, entry =>
                {
                    string[] path = Members.Steps(entry.Member);
                    path = table.Shape == "part" ? Binder.StepsToOne(path) : Binder.StepsToMany(entityType, path);
                    // Following it is what finds a step that MACE does not have.
                    Binder.TypeAt(entityType, path);
                    parts.Add(new Portion(table, path));
                });
            }
            return parts;
        }

        private ulong Key(int number)
        {
            return *(ulong*)(picture[entities.Number][number] + keyOffset);
        }

        private bool TakeArrival(Dictionary<ulong, object> byKey)
        {
            object item;
            if (!arrivals.TryDequeue(out item) || item == null) return false;
            // A dictionary announces pairs of key and entity.
            PropertyInfo value = entityType.IsInstanceOfType(item) ? null : item.GetType().GetProperty("Value");
            object entity = value == null ? item : value.GetValue(item, null);
            keyRow.Count = 0;
            if (!entityType.IsInstanceOfType(entity) || !copyKey(entity, keyRow, 0)) return false;
            byKey[*(ulong*)(keyRow[0] + keyOffset)] = entity;
            return true;
        }

        private bool IsActive(object entity)
        {
            try
            {
                return isActive == null || isActive(entity);
            }
            catch (Exception error)
            {
                isActive = null;
                notices.Warn("entities.active failed, so every entity now counts as active: " + error.Message);
                return true;
            }
        }

        private void CopyMotion(object entity, bool takesPart)
        {
            RowBuffer rows = picture[entities.Number];
            int number = rows.Count;
            int unread = number == MostEntities ? 0 : motion.Copy(entity, picture, number);
            if (rows.Count == number || Key(number) == Nobody)
            {
                (number == MostEntities ? surplus : keyless).Add();
                rows.Count = number;
                return;
            }
            var row = (byte*)rows[number];
            // A wreck stays, or its death might never be seen.
            if (!takesPart && row[killedOffset] != 1)
            {
                inactive.Add();
                hasInactive = true;
                rows.Count = number;
                return;
            }
            // The recorder keeps the flight data of aircraft only, but it may learn from DIS which those are.
            if (row[domainOffset] == air) isDomainTrusted = true;
            bool mayFly = !isDomainTrusted || row[domainOffset] == air || row[domainOffset] == 0;
            if (mayFly) unread |= flight.Copy(entity, picture, number);
            *(ushort*)(row + unreadOffset) = (ushort)unread;
            pictured.Add(entity);
        }

        /// <summary>Adds an entity that came and went since the last picture. It no longer moves.</summary>
        private bool CopyDeparted(object entity)
        {
            int number = pictured.Count;
            CopyMotion(entity, true);
            if (pictured.Count == number) return false;
            *(bool*)(picture[entities.Number][number] + leavingOffset) = true;
            return true;
        }

        private bool Copy(TableSet tables, int number)
        {
            int unread = tables.Copy(pictured[number], picture, number);
            if (unread != 0) *(ushort*)(picture[entities.Number][number] + unreadOffset) |= (ushort)unread;
            return unread == 0;
        }
    }
}
