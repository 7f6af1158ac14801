using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace HeatBridge
{
    /// <summary>The two text files from which a user completes the binding table.</summary>
    internal static class Listings
    {
        private const BindingFlags Declared = BindingFlags.Public | BindingFlags.Instance | BindingFlags.DeclaredOnly;

        public static IEnumerable<string> Report(Binder binder)
        {
            foreach (string warning in binder.Notices.Warnings) yield return "PROBLEM  " + warning;
            foreach (var pair in binder.Unbound.Where(one => one.Value != Binder.NoMember))
                yield return "FAILED   " + pair.Key + ": " + pair.Value;
            foreach (var pair in binder.Unbound.Where(one => one.Value == Binder.NoMember))
                yield return "blank    " + pair.Key;
            foreach (var pair in binder.Bound)
            {
                Binding entry = pair.Value;
                string[] parts = { entry.Member, entry.Unit, entry.Names, entry.IsVerified ? "" : "(unverified)" };
                yield return "bound    " + entry.Field + " = " + string.Join(" ", parts.Where(part => part != ""));
            }
        }

        /// <summary>Every public type that MACE has loaded beside the framework's, with what can be bound.</summary>
        public static IEnumerable<string> Api()
        {
            foreach (Assembly assembly in AppDomain.CurrentDomain.GetAssemblies().Where(
                         one => !Members.IsFramework(one)))
            {
                Type[] types =
                    Members.TypesOf(assembly).OrderBy(type => type.FullName, StringComparer.Ordinal).ToArray();
                yield return "assembly " + assembly.FullName;
                foreach (Type type in types)
                {
                    yield return "";
                    foreach (string line in Describe(type)) yield return line;
                }
                yield return "";
            }
        }

        private static IEnumerable<string> Describe(Type type)
        {
            string name = type.FullName.Replace('+', '.');
            try
            {
                if (type.IsEnum)
                {
                    IEnumerable<string> values = Enum.GetNames(type).Select(
                        one => "    " + one + " = " + Enum.Format(type, Enum.Parse(type, one), "d"));
                    return new[] { "enum " + name }.Concat(values).ToArray();
                }
                string bases = string.Join(", ", new[] { type.BaseType }.Concat(type.GetInterfaces())
                    .Where(one => one != null && one != typeof(object)).Select(Members.Name));
                string heading = (type.IsInterface ? "interface " : type.IsValueType ? "struct " : "class ") + name;
                IEnumerable<string> members = type.GetMembers(Declared)
                                                  .OrderBy(member => member.Name)
                                                  .Select(Describe)
                                                  .Where(line => line != null);
                return new[] { bases == "" ? heading : heading + " : " + bases }
                    .Concat(members.Select(line => "    " + line))
                    .ToArray();
            }
            catch (Exception error)
            {
                return new[] { name + " cannot be listed: " + error.Message };
            }
        }

        private static string Describe(MemberInfo member)
        {
            var property = member as PropertyInfo;
            var field = member as FieldInfo;
            var raised = member as EventInfo;
            var method = member as MethodInfo;
            if (property != null) return Members.Name(property.PropertyType) + " " + member.Name;
            if (field != null) return Members.Name(field.FieldType) + " " + member.Name;
            if (raised != null) return "event " + member.Name + Parameters(raised.EventHandlerType.GetMethod("Invoke"));
            if (method == null || method.IsSpecialName) return null;
            return Members.Name(method.ReturnType) + " " + member.Name + Parameters(method);
        }

        private static string Parameters(MethodInfo method)
        {
            return "(" + string.Join(", ", method.GetParameters().Select(one => Members.Name(one.ParameterType))) + ")";
        }
    }
}
