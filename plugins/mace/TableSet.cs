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

        private readonly PictureCounter pictures;
        private readonly Portion[] portions;
        private readonly Copier[] guarded;
        private readonly QuickCopier quick;
        private long waryUntil;

        public TableSet(Binder binder, PictureCounter pictures, Type entityType, IEnumerable<Portion> toCopy)
        {
            this.pictures = pictures;
            portions = toCopy.ToArray();
            guarded = portions.Select(one => new RowCompiler(binder, pictures).Compile(entityType, one)).ToArray();
            quick = new RowCompiler(binder, null).CompileQuick(entityType, portions);
        }

        /// <summary>Copies entity `number`, and gives the bits of the tables that could not be read.</summary>
        public int Copy(object entity, RowBuffer[] picture, int number)
        {
            if (pictures.Count >= waryUntil)
            {
                try
                {
                    quick(entity, picture, number);
                    return 0;
                }
                catch (Exception)
                {
                    waryUntil = pictures.Count + WaryPictures;
                    foreach (Portion portion in portions)
                        if (!portion.HasRowAlready) TakeBack(picture[portion.Table.Number], number);
                }
            }
            int unread = 0;
            for (int at = 0; at < portions.Length; at++)
            {
                Table table = portions[at].Table;
                if (!guarded[at](entity, picture[table.Number], number)) unread |= table.UnreadBit;
            }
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
