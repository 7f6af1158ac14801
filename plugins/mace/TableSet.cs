using System;
using System.Collections.Generic;
using System.Linq;

namespace HeatBridge
{
    /// <summary>
    /// Copies some tables of an entity. It does so without guards until a getter throws, and warily for a while after.
    /// </summary>
    internal sealed unsafe class TableSet
    {
        private const int WaryPictures = 50;

        private readonly Patience patience;
        private readonly Table[] tables;
        private readonly Copier[] guarded;
        private readonly QuickCopier quick;
        private long waryUntil;

        /// <summary>`paths` lead from an entity to the rows of each table.</summary>
        public TableSet(Binder binder, Patience patience, Type entityType, Dictionary<Table, string[]> paths)
        {
            this.patience = patience;
            tables = paths.Keys.ToArray();
            guarded = tables
                .Select(one => new RowCompiler(binder, patience).Compile(one.Name, one.Columns, entityType, paths[one]))
                .ToArray();
            quick = new RowCompiler(binder, null).CompileQuick(entityType, paths);
        }

        /// <summary>Gives the bits of the tables that could not be read.</summary>
        public int Copy(object entity, RowBuffer[] picture, int number)
        {
            if (patience.PictureNumber >= waryUntil)
            {
                try
                {
                    quick(entity, picture, number);
                    return 0;
                }
                catch (Exception)
                {
                    waryUntil = patience.PictureNumber + WaryPictures;
                    foreach (Table table in tables) TakeBack(picture[table.Number], number);
                }
            }
            int unread = 0;
            for (int at = 0; at < tables.Length; at++)
                if (!guarded[at](entity, picture[tables[at].Number], number)) unread |= tables[at].UnreadBit;
            return unread;
        }

        private static void TakeBack(RowBuffer rows, int number)
        {
            if (rows.Table.Shape == "entities") rows.Count = number;
            else
                while (rows.Count > 0 && *(int*)rows[rows.Count - 1] == number) rows.Count--;
        }
    }
}
