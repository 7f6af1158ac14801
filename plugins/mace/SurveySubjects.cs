using System;
using System.Collections.Generic;
using System.Linq;

namespace HeatBridge
{
    /// <summary>The few entities of each kind that a survey follows, and what the table knows of them.</summary>
    internal sealed class SurveySubjects
    {
        private const int MostOfAKind = 8, MostInAll = 40;

        public static readonly string[] PlaceFields = { "latitude", "longitude", "altitude" };

        public readonly Type EntityType;
        public readonly object[] Entities;

        private readonly Dictionary<string, Func<object, object>> getters =
            new Dictionary<string, Func<object, object>>();

        public SurveySubjects(Binder binder, Type missionType, object mission)
        {
            IEnumerable<string> needed = new[] { "on_frame", "mission.time", "entities" }
                .Concat(PlaceFields.Select(name => "entities." + name));
            foreach (string field in needed.Where(field => !binder.Bound.ContainsKey(field)))
                throw new BindingException("a survey needs the entry {0}, which is not bound", field);
            string[] toEach = Binder.StepsToMany(missionType, Members.Steps(binder.Bound["entities"].Member));
            EntityType = Binder.TypeAt(missionType, toEach);
            string[] others = { "key", "name", "kind", "domain", "affiliation", "ground_speed", "active" };
            foreach (string name in PlaceFields.Concat(others))
            {
                Binding entry;
                if (binder.Bound.TryGetValue("entities." + name, out entry) && !entry.Member.Contains(":"))
                    getters[name] = Binder.Getter(EntityType, Members.Steps(entry.Member));
            }
            var all = new List<object>();
            if (mission != null) Binder.Visitor(missionType, toEach)(mission, all.Add);
            // Only what moves can prove anything about motion. Each kind gets its turn before any gets another.
            Entities = all.Where(one => Text(one, "active") != bool.FalseString)
                .OrderByDescending(one => Number(one, "ground_speed") > 0)
                .GroupBy(one => one.GetType().FullName + "/" + Text(one, "kind") + "/" + Text(one, "domain"))
                .SelectMany(kind => kind.Take(MostOfAKind).Select((one, turn) => Tuple.Create(turn, one)))
                .OrderBy(pair => pair.Item1).Take(MostInAll).Select(pair => pair.Item2).ToArray();
            if (Entities.Length == 0) throw new BindingException("the mission has no entity");
        }

        /// <summary>What the entry entities.`name` gives for an entity, or nothing.</summary>
        public string Text(object entity, string name)
        {
            return Cells.Format(Read(entity, name));
        }

        /// <summary>The PlaceFields of each entity in turn.</summary>
        public double[] Places()
        {
            return Entities.SelectMany(entity => PlaceFields.Select(name => Number(entity, name))).ToArray();
        }

        private double Number(object entity, string name)
        {
            object value = Read(entity, name);
            return value is double ? (double)value : Cells.Parse(Cells.Format(value));
        }

        private object Read(object entity, string name)
        {
            try
            {
                return getters.ContainsKey(name) ? getters[name](entity) : null;
            }
            catch (Exception)
            {
                return null;
            }
        }
    }
}
