using System;
using System.Collections.Generic;
using System.Linq;
using System.Linq.Expressions;

namespace HeatBridge
{
    /// <summary>Tries the binding table's entries, and keeps what became of each.</summary>
    internal sealed class Binder
    {
        public const string NoMember = "the binding table names no member";

        public readonly Notices Notices;
        public readonly Dictionary<string, Binding> Bound = new Dictionary<string, Binding>();

        /// <summary>Why each field did not bind. The fields of a table that did not bind are not listed.</summary>
        public readonly Dictionary<string, string> Unbound = new Dictionary<string, string>();

        private readonly BindingTable table;

        public Binder(BindingTable table, Layout layout, Notices notices)
        {
            this.table = table;
            Notices = notices;
            foreach (var pair in layout.Carriers) table.Move(pair.Key, pair.Value);
            foreach (string problem in table.Problems) notices.Warn(problem);
        }

        /// <summary>Runs `bind` on the entry for `field`, if there is one.</summary>
        public void Bind(string field, Action<Binding> bind)
        {
            Binding binding = null;
            try
            {
                if (!table.ByField.TryGetValue(field, out binding)) throw new BindingException(NoMember);
                bind(binding);
                Bound[field] = binding;
            }
            catch (Exception error)
            {
                bool isCarried = binding != null && binding.Field != field;
                Unbound[field] = isCarried ? binding.Field + ": " + error.Message : error.Message;
            }
        }

        /// <summary>Accounts for the tables that were never tried, and for entries that fill nothing.</summary>
        public void Finish(Layout layout)
        {
            foreach (Table one in layout.Tables.Where(
                         one => !Bound.ContainsKey(one.Name) && !Unbound.ContainsKey(one.Name)))
                Unbound[one.Name] = "the table that it is read from is not bound";
            var fields = new HashSet<string>(
                layout.Tables.SelectMany(one => one.Columns).Where(c => c.Kind != "own").Select(c => c.Field));
            fields.UnionWith(Bound.Keys.Concat(Unbound.Keys).Concat(Bridge.RowlessEntries));
            foreach (string field in table.ByField.Keys.Where(field => !fields.Contains(field)))
                Notices.Warn("the binding table has an entry for '" + field + "', which is not a field");
        }

        public static Type TypeAt(Type start, string[] steps)
        {
            Type found = null;
            PathCompiler.Along(Expression.Parameter(start), steps, scope =>
            {
                found = scope.Value.Type;
                return Expression.Empty();
            });
            return found;
        }

        /// <summary>The steps of a path that must lead to one thing.</summary>
        public static string[] StepsToOne(string[] steps)
        {
            if (steps.Contains(Members.Each))
                throw new BindingException("this is one thing, so its path cannot go through a list");
            return steps;
        }

        /// <summary>The steps of a path to many things. A last `[]` may be left out.</summary>
        public static string[] StepsToMany(Type start, string[] steps)
        {
            return PathCompiler.IsList(TypeAt(start, steps)) ? steps.Concat(new[] { Members.Each }).ToArray() : steps;
        }

        public static Func<object, object> Getter(Type start, string[] steps)
        {
            ParameterExpression source = Expression.Parameter(typeof(object));
            ParameterExpression found = Expression.Variable(typeof(object));
            Expression walk = PathCompiler.Along(Expression.Convert(source, start), StepsToOne(steps), scope =>
                Expression.Assign(found, Expression.Convert(scope.Value, typeof(object))));
            return Expression.Lambda<Func<object, object>>(Expression.Block(new[] { found }, walk, found), source)
                .Compile();
        }

        /// <summary>Code that reads a path to a flag. A null on the way counts as true.</summary>
        public static Func<object, bool> Condition(Type start, string[] steps)
        {
            Type type = TypeAt(start, StepsToOne(steps));
            if (type != typeof(bool)) throw new BindingException("{0} is not true or false", Members.Name(type));
            ParameterExpression source = Expression.Parameter(typeof(object)), found = Expression.Variable(type);
            Expression walk = PathCompiler.Along(
                Expression.Convert(source, start), steps, scope => Expression.Assign(found, scope.Value));
            Expression body =
                Expression.Block(new[] { found }, Expression.Assign(found, Expression.Constant(true)), walk, found);
            return Expression.Lambda<Func<object, bool>>(body, source).Compile();
        }

        /// <summary>Code that calls back with each thing that a path leads to.</summary>
        public static Action<object, Action<object>> Visitor(Type start, string[] steps)
        {
            ParameterExpression source = Expression.Parameter(typeof(object));
            ParameterExpression visit = Expression.Parameter(typeof(Action<object>));
            Expression walk = PathCompiler.Along(Expression.Convert(source, start), steps, scope =>
                Expression.Invoke(visit, Expression.Convert(scope.Value, typeof(object))));
            return Expression.Lambda<Action<object, Action<object>>>(walk, source, visit).Compile();
        }
    }
}
