using System;
using System.IO;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace HeatBridge
{
    /// <summary>The rows of one table, outside the managed heap so that they cost MACE no collections.</summary>
    internal sealed unsafe class RowBuffer
    {
        private const int MostBytes = 256 << 20;

        public readonly Table Table;
        public int Count;

        private readonly int rowBytes;
        private readonly long[] blank;
        private readonly bool namesEntity;
        private byte* start;
        private int capacity;

        public RowBuffer(Table table)
        {
            Table = table;
            rowBytes = table.Blank.Length;
            blank = new long[(rowBytes + 31) / 32 * 4];
            Buffer.BlockCopy(table.Blank, 0, blank, 0, rowBytes);
            namesEntity = table.Shape == "part" || table.Shape == "list";
        }

        ~RowBuffer()
        {
            Marshal.FreeHGlobal((IntPtr)start);
        }

        public int Bytes
        {
            get { return Count * rowBytes; }
        }

        public long this[int row]
        {
            [MethodImpl(MethodImplOptions.AggressiveInlining)]
            get { return (long)(start + row * rowBytes); }
        }

        /// <summary>Appends a blank row, and gives its address, which holds until the next is appended.</summary>
        public long Add(int entity)
        {
            if (Count == capacity) Grow();
            var row = (long*)(start + Count++ * rowBytes);
            fixed (long* first = blank)
            {
                long* target = row;
                for (long* word = first, end = first + blank.Length; word < end; word += 4, target += 4)
                {
                    target[0] = word[0];
                    target[1] = word[1];
                    target[2] = word[2];
                    target[3] = word[3];
                }
            }
            if (namesEntity) *(int*)row = entity;
            return (long)row;
        }

        /// <summary>The first row of `entity` or of a later one, in a table whose rows name their entity.</summary>
        public int FirstRowOf(int entity)
        {
            int low = 0;
            for (int high = Count; low < high;)
            {
                int middle = (low + high) / 2;
                if (*(int*)this[middle] < entity) low = middle + 1;
                else high = middle;
            }
            return low;
        }

        /// <summary>Appends the rows of `source` for `count` entities from `first`, renumbered by `shift`.</summary>
        public void AddRowsOf(RowBuffer source, int first, int count, int shift)
        {
            int row = source.FirstRowOf(first), rowCount = source.FirstRowOf(first + count) - row;
            if (rowCount == 0) return;
            while (Count + rowCount > capacity) Grow();
            Buffer.MemoryCopy((byte*)source[row], (byte*)this[Count], rowCount * rowBytes, rowCount * rowBytes);
            for (int end = Count + rowCount; Count < end; Count++) *(int*)this[Count] += shift;
        }

        public byte[] Copy(int row)
        {
            var bytes = new byte[rowBytes];
            Marshal.Copy((IntPtr)this[row], bytes, 0, rowBytes);
            GC.KeepAlive(this);
            return bytes;
        }

        public void WriteTo(Stream stream, byte[] chunk)
        {
            for (int done = 0; done < Bytes; done += chunk.Length)
            {
                int length = Math.Min(chunk.Length, Bytes - done);
                Marshal.Copy((IntPtr)(start + done), chunk, 0, length);
                stream.Write(chunk, 0, length);
            }
            GC.KeepAlive(this);
        }

        private void Grow()
        {
            int rows = Math.Min(Math.Max(2 * capacity, 4), MostBytes / rowBytes);
            if (rows == capacity) throw new OverflowException(Table.Name + " has over " + rows + " rows");
            // Rows are blanked 32 bytes at a time, which may reach past the last of them.
            var size = (IntPtr)(rows * rowBytes + 32);
            start = (byte*)(start == null ? Marshal.AllocHGlobal(size) : Marshal.ReAllocHGlobal((IntPtr)start, size));
            capacity = rows;
        }
    }
}
