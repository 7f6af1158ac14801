using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace HeatBridge
{
    /// <summary>Where one value lies in a row, and what kind of value it is.</summary>
    internal sealed class ColumnLayout
    {
        public string Field, Name, Type, Kind;
        public int Offset;
        public bool DecidesEvents;
        public Dictionary<string, byte> Choices;

        public int Width
        {
            get { return int.Parse(Type.Substring(1)); }
        }
    }

    /// <summary>One kind of packed row, such as an emitter's.</summary>
    internal sealed class Table
    {
        public int Number, UnreadBit;
        public string Name, Shape;

        /// <summary>A row in which nothing is known.</summary>
        public byte[] Blank;

        public readonly List<ColumnLayout> Columns = new List<ColumnLayout>();

        public ColumnLayout this[string name]
        {
            get { return Columns.First(column => column.Name == name); }
        }
    }

    /// <summary>
    /// The rows that the recorder expects. `heat mace install` builds their description into the plug-in.
    /// </summary>
    internal sealed class Layout
    {
        public readonly List<Table> Tables = new List<Table>();

        /// <summary>Entries that travel in the cell of another field, such as a course in velocity_east.</summary>
        public readonly Dictionary<string, string> Carriers = new Dictionary<string, string>();

        public Layout()
        {
            using (var reader = new StreamReader(typeof(Layout).Assembly.GetManifestResourceStream("layout.txt")))
            {
                for (string line; (line = reader.ReadLine()) != null;)
                {
                    string[] words = line.Split(' ');
                    if (words[0] == "table") Tables.Add(ReadTable(words));
                    else if (words[0] == "entry") Carriers[words[1]] = words[2];
                    else Tables.Last().Columns.Add(ReadColumn(words));
                }
            }
        }

        public Table this[string name]
        {
            get { return Tables.First(table => table.Name == name); }
        }

        private Table ReadTable(string[] words)
        {
            return new Table
            {
                Number = Tables.Count,
                Name = words[1],
                Shape = words[2],
                UnreadBit = int.Parse(words[3]),
                Blank = Convert.FromBase64String(words[4]),
            };
        }

        private ColumnLayout ReadColumn(string[] words)
        {
            return new ColumnLayout
            {
                Field = Tables.Last().Name + "." + words[1],
                Name = words[1],
                Type = words[2],
                Offset = int.Parse(words[3]),
                Kind = words[4],
                DecidesEvents = words[5] == "1",
                Choices = words.Skip(6).Select(pair => pair.Split('=')).ToDictionary(p => p[0], p => byte.Parse(p[1])),
            };
        }
    }
}
