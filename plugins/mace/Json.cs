using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text.RegularExpressions;

namespace HeatBridge
{
    /// <summary>Writes JSON, for which the .NET Framework has no library that is sure to be loaded.</summary>
    internal static class Json
    {
        public static string Object(params object[] namesAndJson)
        {
            IEnumerable<string> members = Enumerable.Range(0, namesAndJson.Length / 2)
                .Select(pair => Quote((string)namesAndJson[2 * pair]) + ":" + Cells.Format(namesAndJson[2 * pair + 1]));
            return "{" + string.Join(",", members) + "}";
        }

        public static string List(IEnumerable<string> json)
        {
            return "[" + string.Join(",", json) + "]";
        }

        public static string Quote(string text)
        {
            return "\""
                + Regex.Replace(text ?? "", "[\"\\\\\0-\x1f]", found => "\\u" + ((int)found.Value[0]).ToString("x4"))
                + "\"";
        }

        /// <summary>Null stands for what is no number.</summary>
        public static string Number(double value)
        {
            bool isFinite = !double.IsNaN(value) && !double.IsInfinity(value);
            return isFinite ? value.ToString("G17", CultureInfo.InvariantCulture) : "null";
        }
    }
}
