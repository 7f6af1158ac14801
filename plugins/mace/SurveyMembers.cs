using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.ComponentModel;
using System.Linq;
using System.Reflection;

namespace HeatBridge
{
    /// <summary>A property or field that a survey reads, and the step of a path that names it.</summary>
    internal sealed class SurveyMember
    {
        private const long SlowNs = 20000000;
        private const int MostSlowInARow = 3, MostThrowsInARow = 50;

        public string Step;
        public Type Type;
        public MemberInfo Info;

        /// <summary>Why it is no longer read, or null.</summary>
        public volatile string Fault;

        /// <summary>When it was last asked for its value.</summary>
        public long StartNs;

        private int slowCount, throwCount;

        /// <summary>Its value, or null if it throws. One that keeps throwing or dawdling is given up.</summary>
        public object Read(object owner)
        {
            object value = null;
            try
            {
                var field = Info as FieldInfo;
                value = field != null ? field.GetValue(owner) : ((PropertyInfo)Info).GetValue(owner, null);
                throwCount = 0;
            }
            catch (Exception error)
            {
                if (++throwCount == MostThrowsInARow) Fault = "it throws " + error.GetBaseException().GetType().Name;
            }
            slowCount = Outbox.NowNs() - StartNs > SlowNs ? slowCount + 1 : 0;
            if (slowCount == MostSlowInARow) Fault = "it is slow";
            return value;
        }
    }

    /// <summary>Finds the public properties and fields of MACE's objects, by their run-time types.</summary>
    internal sealed class SurveyMembers
    {
        private const BindingFlags Declared = BindingFlags.Public | BindingFlags.Instance | BindingFlags.DeclaredOnly;

        private readonly ConcurrentDictionary<Tuple<Type, Type>, SurveyMember[]> known =
            new ConcurrentDictionary<Tuple<Type, Type>, SurveyMember[]>();

        /// <summary>The members of an `actual` that a path reaches as a `declared`.</summary>
        public SurveyMember[] Of(Type declared, Type actual)
        {
            return known.GetOrAdd(
                Tuple.Create(declared, actual),
                key => Find(key.Item1, key.Item2).GroupBy(one => one.Info.Name, (name, all) => all.First()).ToArray());
        }

        private static IEnumerable<SurveyMember> Find(Type declared, Type actual)
        {
            // A window or a control belongs to another thread.
            if (typeof(IComponent).IsAssignableFrom(actual) || typeof(Delegate).IsAssignableFrom(actual)) yield break;
            var bases = new List<Type>();
            for (Type type = actual.BaseType; type != null; type = type.BaseType) bases.Insert(0, type);
            // The most general owner comes first, so that one path serves as many kinds of entity as it can.
            IEnumerable<Type> owners =
                bases.Concat(actual.GetInterfaces().OrderBy(one => one.FullName)).Concat(new[] { actual });
            foreach (Type owner in owners.OrderBy(one => !one.IsAssignableFrom(declared)))
            {
                bool needsCast = !owner.IsAssignableFrom(declared);
                if (Members.IsFramework(owner.Assembly) && (needsCast || !owner.IsValueType)) continue;
                if (needsCast && owner.IsGenericType) continue;
                string cast = needsCast ? "(" + owner.FullName + ")." : "";
                foreach (MemberInfo member in owner.GetMembers(Declared).Where(one => Members.IsReadable(one, false)))
                {
                    var field = member as FieldInfo;
                    Type type = field != null ? field.FieldType : ((PropertyInfo)member).PropertyType;
                    // Such as a vector's Normalized, which would go on for ever.
                    if (owner.IsValueType && type == owner) continue;
                    yield return new SurveyMember { Step = cast + member.Name, Type = type, Info = member };
                }
            }
        }
    }
}
