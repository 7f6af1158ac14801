using System.Collections.Generic;

namespace HeatBridge
{
    /// <summary>Columns of a table that are copied together, and the path to each thing that gets a row.</summary>
    internal sealed class Portion
    {
        public readonly Table Table;
        public readonly string[] Path;
        public IEnumerable<ColumnLayout> Columns;

        /// <summary>Another portion has added the entity's row, and this one only fills cells of it.</summary>
        public bool HasRowAlready;

        /// <summary>All the columns of `table`.</summary>
        public Portion(Table table, string[] path)
        {
            Table = table;
            Path = path;
            Columns = table.Columns;
        }
    }
}
