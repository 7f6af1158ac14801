using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;

namespace HeatBridge
{
    /// <summary>Something in the binding table does not fit MACE. The message is for the user.</summary>
    internal sealed class BindingException : Exception
    {
        public BindingException(string format, params object[] values) : base(string.Format(format, values))
        {
        }
    }

    /// <summary>One line of the binding table.</summary>
    internal sealed class Binding
    {
        public string Field, Member, Unit, Names;
        public bool IsVerified;
    }

    /// <summary>The user's CSV file: which member of MACE fills which field.</summary>
    internal sealed class BindingTable
    {
        private static readonly string[] Headings = { "field", "member", "unit", "names", "verified" };

        public readonly Dictionary<string, Binding> ByField = new Dictionary<string, Binding>();
        public readonly List<string> Problems = new List<string>();

        public BindingTable(string path)
        {
            try
            {
                // Excel keeps the file open for writing while it shows it.
                var file = new FileStream(path, FileMode.Open, FileAccess.Read, FileShare.ReadWrite);
                using (var reader = new StreamReader(file)) Read(reader.ReadToEnd());
            }
            catch (Exception error)
            {
                ByField.Clear();
                Problems.Add("cannot read " + Path.GetFileName(path) + ": " + error.Message);
            }
        }

        /// <summary>Files the entry for `field`, if there is one, under the field whose cell carries it.</summary>
        public void Move(string field, string carrier)
        {
            Binding binding, first;
            if (!ByField.TryGetValue(field, out binding)) return;
            ByField.Remove(field);
            if (!ByField.TryGetValue(carrier, out first)) ByField[carrier] = binding;
            else Problems.Add("the binding table fills " + first.Field + ", so " + field + " is not used");
        }

        private void Read(string text)
        {
            // The separator is the one that Excel uses in the user's country, and a title may stand above the headings.
            foreach (string separator in new[] { ",", ";", "\t" })
            {
                List<string[]> rows = Split(text, separator).SkipWhile(row => !IsHeadings(row)).ToList();
                if (rows.Count == 0) continue;
                int[] places = Headings.Select(name => Array.FindIndex(rows[0], cell => Is(cell, name))).ToArray();
                if (places.Contains(-1))
                    throw new BindingException("it has no column '{0}'", Headings[Array.IndexOf(places, -1)]);
                foreach (string[] row in rows.Where(row => !IsHeadings(row)))
                    Add(places.Select(place => place < row.Length ? row[place] : "").ToArray());
                return;
            }
            throw new BindingException("no line has the headings {0}", string.Join(", ", Headings));
        }

        private void Add(string[] cells)
        {
            string field = cells[0].ToLowerInvariant();
            if (field == "" || field.StartsWith("#") || cells[1] == "") return;
            var binding = new Binding { Field = field, Member = cells[1], Unit = cells[2], Names = cells[3] };
            binding.IsVerified = new[] { "yes", "y", "true", "1" }.Any(word => Is(cells[4], word));
            Binding first;
            if (!ByField.TryGetValue(field, out first)) ByField[field] = binding;
            else if (first.Member != binding.Member || first.Unit != binding.Unit || first.Names != binding.Names)
                Problems.Add("the binding table fills " + field + " twice, and the first entry is used");
        }

        private static bool IsHeadings(string[] row)
        {
            return row.Any(cell => Is(cell, "field")) && row.Any(cell => Is(cell, "member"));
        }

        private static bool Is(string cell, string word)
        {
            return cell.Equals(word, StringComparison.OrdinalIgnoreCase);
        }

        private static IEnumerable<string[]> Split(string text, string separator)
        {
            string cell = "\\G(?: *\"(?<quoted>(?:[^\"]|\"\")*)\" *|(?<plain>[^S\r\n]*))(?<end>S|\r\n|\r|\n|\\z)";
            var row = new List<string>();
            foreach (Match match in Regex.Matches(text, cell.Replace("S", separator)))
            {
                row.Add((match.Groups["quoted"].Value.Replace("\"\"", "\"") + match.Groups["plain"].Value).Trim());
                if (match.Groups["end"].Value == separator) continue;
                yield return row.ToArray();
                row.Clear();
            }
        }
    }
}
