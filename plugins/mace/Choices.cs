using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;

namespace HeatBridge
{
    /// <summary>
    /// Turns one of MACE's values into the code of a choice, by entries such as `Blue=FRIENDLY|*Red*=HOSTILE`.
    /// </summary>
    internal sealed unsafe class Choices
    {
        public const int NoCode = -1;
        private const int MostRemembered = 10000;

        /// <summary>The address of 256 shorts: the cell for each small value that has been seen, else NoCode.</summary>
        public readonly long SmallCodes = (long)Marshal.AllocHGlobal(256 * sizeof(short));

        private readonly ColumnLayout column;
        private readonly Type type;
        private readonly Notices notices;
        private readonly List<KeyValuePair<Regex, byte>> entries = new List<KeyValuePair<Regex, byte>>();
        private readonly ConcurrentDictionary<object, int> otherValues = new ConcurrentDictionary<object, int>();
        private readonly int otherwise = NoCode;

        public Choices(ColumnLayout column, string names, Type type, Notices notices)
        {
            this.column = column;
            this.type = type;
            this.notices = notices;
            for (int value = 0; value < 256; value++) ((short*)SmallCodes)[value] = NoCode;
            foreach (string[] entry in names.Split('|').Where(one => one.Trim() != "").Select(one => one.Split('=')))
            {
                if (entry.Length != 2) throw new BindingException("'{0}' is not NAME=CHOICE", string.Join("=", entry));
                int code = CodeNamed(entry[1]);
                if (code == NoCode)
                    throw new BindingException(
                        "'{0}' is none of {1}", entry[1].Trim(), string.Join(", ", column.Choices.Keys));
                string pattern = "^" + Regex.Escape(entry[0].Trim()).Replace(@"\*", ".*") + "$";
                if (entry[0].Trim() == "*") otherwise = code;
                else
                    entries.Add(new KeyValuePair<Regex, byte>(
                        new Regex(pattern, RegexOptions.IgnoreCase | RegexOptions.CultureInvariant), (byte)code));
            }
            if (type.IsEnum) CheckAgainstEnum();
        }

        ~Choices()
        {
            Marshal.FreeHGlobal((IntPtr)SmallCodes);
        }

        public void StoreNumber(long cell, long value)
        {
            int code = CodeOf(type.IsEnum ? Enum.ToObject(type, value) : Convert.ChangeType(value, type));
            // The cell is still blank if there is no code.
            if (code != NoCode) *(byte*)cell = (byte)code;
            if ((ulong)value < 256) ((short*)SmallCodes)[value] = *(byte*)cell;
        }

        public void StoreText(long cell, string value)
        {
            int code = CodeOf(value);
            if (code != NoCode) *(byte*)cell = (byte)code;
        }

        /// <summary>The code for one of MACE's values, or NoCode, which is warned of once.</summary>
        public int CodeOf(object value)
        {
            int code;
            if (otherValues.TryGetValue(value, out code)) return code;
            code = Match(value);
            if (code == NoCode) code = otherwise;
            if (otherValues.Count >= MostRemembered) return code;
            otherValues[value] = code;
            if (code == NoCode)
                notices.Warn(
                    column.Field + " is left out where MACE gives '" + value + "': add it to the entry's names");
            return code;
        }

        private int Match(object value)
        {
            string name = Convert.ToString(value, CultureInfo.InvariantCulture);
            string number = type.IsEnum ? Enum.Format(type, value, "d") : name;
            foreach (KeyValuePair<Regex, byte> entry in entries)
                if (entry.Key.IsMatch(name) || entry.Key.IsMatch(number)) return entry.Value;
            return CodeNamed(name);
        }

        private int CodeNamed(string name)
        {
            string bare = name.Trim().Replace("_", "").ToUpperInvariant();
            return column.Choices.Where(one => one.Key.Replace("_", "") == bare)
                .Select(one => (int)one.Value)
                .DefaultIfEmpty(NoCode)
                .First();
        }

        /// <summary>
        /// Refuses names that match nothing in MACE's enum. With a misspelt name, `*` would give a confident wrong
        /// answer, or a mission would never be seen to run.
        /// </summary>
        private void CheckAgainstEnum()
        {
            int[] codes = Enum.GetValues(type).Cast<object>().Select(Match).Where(code => code != NoCode).ToArray();
            int running = CodeNamed("RUNNING");
            if (codes.Length > 0 && (running == NoCode || codes.Contains(running))) return;
            throw new BindingException(
                "the names do not fit {0}, which has {1}", type.Name, string.Join(", ", Enum.GetNames(type)));
        }
    }
}
