using System;
using System.Runtime.CompilerServices;

namespace HeatBridge
{
    /// <summary>How many pictures have been begun. Only the thread that is taking one uses it.</summary>
    internal sealed class PictureCounter
    {
        public long Count;
    }

    /// <summary>
    /// Stands around one getter: counts its exceptions, and spares it the entities that it keeps throwing for.
    /// An exception costs as much as copying a hundred entities, so each picture may spend only a few on each getter.
    /// </summary>
    internal sealed class GetterGuard
    {
        private const int ThrowsPerPicture = 32, LongestRestInPictures = 256;

        private readonly string field;
        private readonly Notices notices;
        private readonly PictureCounter pictures;
        private readonly Tally losses;
        private ConditionalWeakTable<object, Record> records;
        private long pictureNumber;
        private int throwCount;
        private bool hasWarned;

        /// <summary>Without `pictures` the getter is always tried, from any thread.</summary>
        public GetterGuard(string field, Notices notices, PictureCounter pictures)
        {
            this.field = field;
            this.notices = notices;
            this.pictures = pictures;
            losses = notices.Tally("loss", "values that MACE failed to give: " + field);
        }

        public bool Skips(object entity)
        {
            if (records == null) return false;
            if (pictureNumber != pictures.Count) throwCount = 0;
            Record record;
            bool skips = throwCount >= ThrowsPerPicture;
            // Half of the allowance is kept for entities that have not thrown yet.
            if (!skips && records.TryGetValue(entity, out record) && record.Rest > 1)
                skips =
                    pictures.Count < record.PictureNumber + record.Rest || throwCount >= ThrowsPerPicture / 2;
            if (skips) losses.Add();
            return skips;
        }

        public void Threw(object entity, Exception error)
        {
            losses.Add();
            if (!hasWarned)
                notices.Warn(field + " is left out where MACE throws " + error.GetType().Name + ": " + error.Message);
            hasWarned = true;
            if (pictures == null) return;
            if (pictureNumber != pictures.Count) throwCount = 0;
            pictureNumber = pictures.Count;
            throwCount++;
            Record record =
                (records ?? (records = new ConditionalWeakTable<object, Record>())).GetOrCreateValue(entity);
            if (record.Rest > 0 && record.PictureNumber == pictureNumber) return;
            bool isInARow = pictureNumber - record.PictureNumber <= 2 * record.Rest;
            record.Rest = isInARow ? Math.Min(Math.Max(2 * record.Rest, 1), LongestRestInPictures) : 1;
            record.PictureNumber = pictureNumber;
        }

        private sealed class Record
        {
            public long PictureNumber;
            public int Rest;

            public Record()
            {
            }
        }
    }
}
