using System;
using System.Collections.Generic;
using System.Linq;
using System.Linq.Expressions;
using System.Reflection;
using System.Text.RegularExpressions;

namespace HeatBridge
{
    /// <summary>Finds what the steps of a member path name: `Property`, `Method()`, `(Type)`, `[2]` and `[]`.</summary>
    internal static class Members
    {
        public const string Each = "[]";

        private const BindingFlags Public = BindingFlags.Public | BindingFlags.Instance;
        private static readonly Regex Step =
            new Regex(@"\G(?:(\[(?:\w*|""[^""]*"")\]|\([\w.+]+\)|\w+(?:\(\))?|\^|#)\.?)");

        public static string[] Steps(string path)
        {
            string bare = Regex.Replace(path, @"(""[^""]*"")|\s", "$1");
            Match[] steps = Step.Matches(bare).Cast<Match>().ToArray();
            if (steps.Sum(step => step.Length) != bare.Length)
                throw new BindingException("'{0}' is not a member path", path);
            return steps.Select(step => step.Groups[1].Value)
                .Where(step => step.ToLowerInvariant() != "this")
                .ToArray();
        }

        /// <summary>One step from `owner`. A cast that does not fit gives null.</summary>
        public static Expression Follow(Expression owner, string step)
        {
            if (step.StartsWith("[")) return Indexers.Follow(owner, step.Substring(1, step.Length - 2));
            if (step.StartsWith("("))
            {
                Type type = FindType(step.Trim('(', ')'));
                return Expression.TypeAs(owner, type.IsValueType ? typeof(Nullable<>).MakeGenericType(type) : type);
            }
            MemberInfo member =
                Find(owner.Type, step.TrimEnd('(', ')'), found => IsReadable(found, step.EndsWith(")")));
            if (member == null) throw new BindingException("{0} has no member {1}", Name(owner.Type), step);
            var method = member as MethodInfo;
            return method == null ? (Expression)Expression.MakeMemberAccess(owner, member)
                                  : Expression.Call(owner, method);
        }

        public static EventInfo FindEvent(Type type, string name)
        {
            return (EventInfo)Find(type, name, member => member is EventInfo);
        }

        /// <summary>The `generic` interface of `type`, or null.</summary>
        public static Type Implementation(Type type, Type generic)
        {
            return WithInterfaces(type).FirstOrDefault(
                one => one.IsGenericType && one.GetGenericTypeDefinition() == generic);
        }

        /// <summary>A type's name as C# writes it.</summary>
        public static string Name(Type type)
        {
            if (!type.IsGenericType) return type.Name;
            return type.Name.Split('`')[0] + "<" + string.Join(", ", type.GetGenericArguments().Select(Name)) + ">";
        }

        /// <summary>The public types of an assembly that can be loaded.</summary>
        public static IEnumerable<Type> TypesOf(Assembly assembly)
        {
            try
            {
                return assembly.IsDynamic ? Type.EmptyTypes : assembly.GetTypes().Where(type => type.IsVisible);
            }
            catch (ReflectionTypeLoadException error)
            {
                return error.Types.Where(type => type != null && type.IsVisible);
            }
        }

        public static bool IsFramework(Assembly assembly)
        {
            return Regex.IsMatch(
                assembly.GetName().Name, @"^(mscorlib|netstandard|System|Microsoft|Mono|HeatBridge)\b");
        }

        public static IEnumerable<Type> WithInterfaces(Type type)
        {
            return new[] { type }.Concat(type.GetInterfaces());
        }

        private static MemberInfo Find(Type type, string name, Func<MemberInfo, bool> fits)
        {
            return WithInterfaces(type)
                .SelectMany(one => one.GetMember(name, Public | BindingFlags.IgnoreCase))
                .Where(fits)
                .OrderBy(member => member.Name != name)
                .FirstOrDefault();
        }

        public static bool IsReadable(MemberInfo member, bool isCall)
        {
            var method = member as MethodInfo;
            if (isCall)
                return method != null && method.GetParameters().Length == 0 && method.ReturnType != typeof(void);
            var property = member as PropertyInfo;
            if (property == null) return member is FieldInfo;
            return property.GetGetMethod() != null && property.GetIndexParameters().Length == 0;
        }

        private static Type FindType(string name)
        {
            // A full name also finds a class that is not public, as that of a live entity may be.
            Type exact = AppDomain.CurrentDomain.GetAssemblies()
                .Where(assembly => !IsFramework(assembly))
                .Select(assembly => assembly.GetType(name))
                .FirstOrDefault(type => type != null);
            if (exact != null) return exact;
            string ending = "." + name.Replace('+', '.').ToUpperInvariant();
            Type[] found = AppDomain.CurrentDomain.GetAssemblies()
                .Where(assembly => !IsFramework(assembly))
                .SelectMany(TypesOf)
                .Where(type => ("." + type.FullName.Replace('+', '.')).ToUpperInvariant().EndsWith(ending))
                .ToArray();
            if (found.Length == 0) throw new BindingException("MACE has no type {0}", name);
            if (found.Length > 1)
                throw new BindingException(
                    "{0} could be {1}", name, string.Join(" or ", found.Select(type => type.FullName)));
            return found[0];
        }
    }
}
