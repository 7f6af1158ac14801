using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Linq.Expressions;
using System.Reflection;

namespace HeatBridge
{
    /// <summary>Builds the code for a step such as `[2]`, `["fuel"]` or `[Left]`.</summary>
    internal static class Indexers
    {
        /// <summary>The element of `owner` that `index` names, or null if a list or dictionary lacks it.</summary>
        public static Expression Follow(Expression owner, string index)
        {
            if (owner.Type.IsArray && owner.Type.GetArrayRank() == 1)
            {
                Expression place = Key(index, typeof(int));
                if (place == null) throw new BindingException("[{0}] is not a place in an array", index);
                return OrNull(IsWithin(place, Expression.ArrayLength(owner)), Expression.ArrayIndex(owner, place));
            }
            foreach (PropertyInfo indexer in Members.WithInterfaces(owner.Type).SelectMany(one => one.GetProperties()))
            {
                ParameterInfo[] parameters = indexer.GetIndexParameters();
                if (parameters.Length != 1 || indexer.GetGetMethod() == null) continue;
                Expression key = Key(index, parameters[0].ParameterType);
                if (key == null) continue;
                Expression element = Expression.Property(owner, indexer, key), isThere = IsThere(owner, key);
                return isThere == null ? element : OrNull(isThere, element);
            }
            throw new BindingException("{0} has no indexer that takes [{1}]", Members.Name(owner.Type), index);
        }

        /// <summary>`index` as a constant of `type`, or null if it cannot be one.</summary>
        private static Expression Key(string index, Type type)
        {
            if (index.StartsWith("\"")) return type == typeof(string) ? Expression.Constant(index.Trim('"')) : null;
            if (type.IsEnum)
            {
                bool isName = Enum.GetNames(type).Contains(index, StringComparer.OrdinalIgnoreCase);
                return isName ? Expression.Constant(Enum.Parse(type, index, true)) : null;
            }
            if (!Cells.IsInteger(type) || !index.All(char.IsDigit)) return null;
            return Expression.Constant(Convert.ChangeType(index, type, CultureInfo.InvariantCulture));
        }

        /// <summary>The test for a key, or null if `owner` offers none.</summary>
        private static Expression IsThere(Expression owner, Expression key)
        {
            MethodInfo contains = Members.WithInterfaces(owner.Type)
                .Select(one => one.GetMethod("ContainsKey", new[] { key.Type }))
                .FirstOrDefault(method => method != null);
            if (contains != null) return Expression.Call(owner, contains, key);
            bool isList = (Members.Implementation(owner.Type, typeof(IList<>))
                           ?? Members.Implementation(owner.Type, typeof(IReadOnlyList<>))) != null;
            return isList && key.Type == typeof(int) ? IsWithin(key, Members.Follow(owner, "Count")) : null;
        }

        private static Expression IsWithin(Expression place, Expression count)
        {
            return Expression.LessThan(place, count);
        }

        private static Expression OrNull(Expression isThere, Expression element)
        {
            Type type = element.Type;
            if (type.IsValueType && Nullable.GetUnderlyingType(type) == null)
                type = typeof(Nullable<>).MakeGenericType(type);
            return Expression.Condition(isThere, Expression.Convert(element, type), Expression.Default(type));
        }
    }
}
