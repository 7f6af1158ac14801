using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;

namespace HeatBridge
{
    /// <summary>A path that a survey has followed.</summary>
    internal sealed class SurveyPath
    {
        public string Text = "";
        public int Depth;
        public readonly Dictionary<string, SurveyPath> Onward = new Dictionary<string, SurveyPath>();
    }

    /// <summary>
    /// Reads everything that can be reached from an object, nearest first, within limits. It reads properties and
    /// fields and goes through collections. It calls no other method, and does not go on into another entity.
    /// </summary>
    internal sealed class SurveyWalker
    {
        private const int DeepestPath = 5, MostSteps = 5000, MostElements = 16, MostPaths = 100000;
        private const long LongestWalkNs = 100000000;

        /// <summary>The getter that is being waited for, or null.</summary>
        public volatile SurveyMember Reading;

        /// <summary>Why each path was given up.</summary>
        public readonly Dictionary<string, string> Skipped = new Dictionary<string, string>();

        private readonly SurveyPath root = new SurveyPath();
        private readonly SurveyMembers members;
        private readonly Type entityType, missionType;
        private readonly Queue<Tuple<SurveyPath, Type, object>> waiting = new Queue<Tuple<SurveyPath, Type, object>>();
        private readonly HashSet<object> seen = new HashSet<object>(new ByReference());
        private Action<SurveyPath, object> report;
        private int pathCount, stepCount;

        public SurveyWalker(SurveyMembers members, Type entityType, Type missionType)
        {
            this.members = members;
            this.entityType = entityType;
            this.missionType = missionType;
        }

        /// <summary>Reports each plain value and each entity that it finds. False if a limit cut it short.</summary>
        public bool Walk(object start, Action<SurveyPath, object> onValue)
        {
            long deadlineNs = Outbox.NowNs() + LongestWalkNs;
            report = onValue;
            stepCount = 0;
            seen.Clear();
            waiting.Clear();
            waiting.Enqueue(Tuple.Create(root, entityType.IsInstanceOfType(start) ? entityType : missionType, start));
            while (waiting.Count > 0)
            {
                Tuple<SurveyPath, Type, object> next = waiting.Dequeue();
                if (PathCompiler.IsList(next.Item2)) TakeElements(next.Item1, next.Item2, next.Item3);
                foreach (SurveyMember member in members.Of(next.Item2, next.Item3.GetType()))
                {
                    if (stepCount > MostSteps || pathCount > MostPaths || Outbox.NowNs() > deadlineNs) return false;
                    TakeMember(Follow(next.Item1, member.Step), member, next.Item3);
                }
            }
            return true;
        }

        private static bool IsPlain(Type type)
        {
            return Type.GetTypeCode(type) != TypeCode.Object || type == typeof(TimeSpan);
        }

        private void TakeMember(SurveyPath path, SurveyMember member, object owner)
        {
            if (member.Fault != null)
            {
                Skipped[path.Text] = member.Fault;
                return;
            }
            member.StartNs = Outbox.NowNs();
            Reading = member;
            object value = member.Read(owner);
            Reading = null;
            Take(path, member.Type, value);
        }

        private void Take(SurveyPath path, Type declared, object value)
        {
            stepCount++;
            if (value == null || missionType.IsInstanceOfType(value)) return;
            if (IsPlain(value.GetType()) || entityType.IsInstanceOfType(value)) report(path, value);
            else if (path.Depth < DeepestPath && (value is ValueType || seen.Add(value)))
                waiting.Enqueue(Tuple.Create(path, Nullable.GetUnderlyingType(declared) ?? declared, value));
        }

        private void TakeElements(SurveyPath path, Type declared, object list)
        {
            // A sequence that does not know its length may be a query, which would run MACE's code.
            Type[] counted = { typeof(ICollection<>), typeof(IReadOnlyCollection<>) };
            if (!(list is ICollection) && counted.All(one => Members.Implementation(list.GetType(), one) == null))
                return;
            Type sequence = Members.Implementation(declared, typeof(IEnumerable<>));
            Type element = sequence == null ? typeof(object) : sequence.GetGenericArguments()[0];
            Type dictionary = Members.Implementation(declared, typeof(IDictionary<,>));
            Type[] keyAndValue = dictionary == null ? null : dictionary.GetGenericArguments();
            bool isByName = keyAndValue != null && (keyAndValue[0] == typeof(string) || keyAndValue[0].IsEnum)
                && (IsPlain(keyAndValue[1]) || keyAndValue[1] == typeof(object));
            // "[#2]" is the third element of something that has no indexer.
            string opening = Members.Implementation(declared, typeof(IList<>)) == null ? "[#" : "[";
            try
            {
                int place = 0;
                foreach (object item in ((IEnumerable)list).Cast<object>().Take(isByName ? MostSteps : MostElements))
                {
                    if (isByName) TakeNamed(path, keyAndValue[1], item);
                    else Take(Follow(path, opening + place++ + "]"), element, item);
                }
            }
            catch (Exception)
            {
                // MACE changed the collection meanwhile. The next walk reads it again.
            }
        }

        private void TakeNamed(SurveyPath path, Type declared, object pair)
        {
            object key = pair.GetType().GetProperty("Key").GetValue(pair, null);
            object value = pair.GetType().GetProperty("Value").GetValue(pair, null);
            Take(Follow(path, key is string ? "[\"" + key + "\"]" : "[" + key + "]"), declared, value);
        }

        private SurveyPath Follow(SurveyPath path, string step)
        {
            SurveyPath next;
            if (path.Onward.TryGetValue(step, out next)) return next;
            bool isElement = step.StartsWith("[");
            pathCount++;
            return path.Onward[step] = new SurveyPath
            {
                Text = path.Text + (isElement || path == root ? "" : ".") + step,
                Depth = path.Depth + (isElement ? 0 : 1),
            };
        }

        private sealed class ByReference : IEqualityComparer<object>
        {
            public new bool Equals(object one, object other)
            {
                return ReferenceEquals(one, other);
            }

            public int GetHashCode(object one)
            {
                return RuntimeHelpers.GetHashCode(one);
            }
        }
    }
}
