using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Linq.Expressions;

namespace HeatBridge
{
    /// <summary>A value on a path, with the list element that it was reached through.</summary>
    internal sealed class Scope
    {
        public Expression Value;

        /// <summary>The place in the innermost list, from 1. Null outside any list.</summary>
        public Expression Ordinal;

        /// <summary>What `^` names: the element of the next list out, or else the start of the path.</summary>
        public Scope Outer;
    }

    /// <summary>Builds the code that follows a path, passing over nulls and looping over lists.</summary>
    internal static class PathCompiler
    {
        private const int LongestList = 1000000;

        public static Expression Along(Expression start, IEnumerable<string> steps, Func<Scope, Expression> body)
        {
            var scope = new Scope { Value = start };
            return Along(start, scope, steps.ToArray(), 0, body);
        }

        /// <summary>Evaluates `value` once, and runs `body` on it unless it is null.</summary>
        public static Expression IfPresent(Expression value, Func<Expression, Expression> body)
        {
            ParameterExpression held = Expression.Variable(value.Type);
            Expression use;
            if (Nullable.GetUnderlyingType(value.Type) != null)
                use =
                    Expression.IfThen(Expression.Property(held, "HasValue"), body(Expression.Property(held, "Value")));
            else if (value.Type.IsValueType) use = body(held);
            else use = Expression.IfThen(Expression.ReferenceNotEqual(held, Expression.Constant(null)), body(held));
            return Expression.Block(typeof(void), new[] { held }, Expression.Assign(held, value), use);
        }

        public static bool IsList(Type type)
        {
            return type != typeof(string) && typeof(IEnumerable).IsAssignableFrom(type);
        }

        private static Expression Along(
            Expression value, Scope element, string[] steps, int next, Func<Scope, Expression> body)
        {
            if (next == steps.Length)
                return body(new Scope { Value = value, Ordinal = element.Ordinal, Outer = element.Outer ?? element });
            if (steps[next] != Members.Each)
                return IfPresent(
                    Members.Follow(value, steps[next]), found => Along(found, element, steps, next + 1, body));
            return ForEach(value, (item, place) => IfPresent(item, found =>
                Along(found, new Scope { Value = found, Ordinal = place, Outer = element }, steps, next + 1, body)));
        }

        private static Expression ForEach(Expression list, Func<Expression, Expression, Expression> body)
        {
            if (!IsList(list.Type)) throw new BindingException("{0} is not a list", Members.Name(list.Type));
            ParameterExpression place = Expression.Variable(typeof(int));
            Type indexed = Members.Implementation(list.Type, typeof(IList<>));
            if (indexed != null)
            {
                // Indexing allocates nothing, and does not throw when the list changes meanwhile.
                Expression count = list.Type.IsArray ? Expression.ArrayLength(list) : Members.Follow(list, "Count");
                Expression index = Expression.Decrement(place), item;
                if (list.Type.IsArray) item = Expression.ArrayIndex(list, index);
                else if (list.Type.IsGenericType && list.Type.GetGenericTypeDefinition() == typeof(List<>))
                    item = Expression.Property(list, "Item", index);
                else item = Expression.Property(Expression.Convert(list, indexed), "Item", index);
                return Loop(place, Expression.LessThan(place, count), body(item, place));
            }
            Type sequence = Members.Implementation(list.Type, typeof(IEnumerable<>)) ?? typeof(IEnumerable);
            Expression start = Expression.Call(Expression.Convert(list, sequence), sequence.GetMethod("GetEnumerator"));
            return IfPresent(
                start,
                cursor => Expression.TryFinally(
                    Loop(place, Members.Follow(cursor, "MoveNext()"), body(Members.Follow(cursor, "Current"), place)),
                    IfPresent(
                        Expression.TypeAs(cursor, typeof(IDisposable)),
                        held => Expression.Call(held, "Dispose", null))));
        }

        private static Expression Loop(ParameterExpression place, Expression hasMore, Expression body)
        {
            LabelTarget end = Expression.Label();
            Expression endless =
                Expression.Constant(new OverflowException("a list has over " + LongestList + " elements"));
            Expression turn = Expression.Block(
                Expression.IfThen(Expression.Not(hasMore), Expression.Break(end)),
                Expression.IfThen(
                    Expression.GreaterThan(Expression.PreIncrementAssign(place), Expression.Constant(LongestList)),
                    Expression.Throw(endless)),
                body);
            return Expression.Block(
                new[] { place }, Expression.Assign(place, Expression.Constant(0)), Expression.Loop(turn, end));
        }
    }
}
