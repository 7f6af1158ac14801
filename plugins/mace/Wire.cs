using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;

namespace HeatBridge
{
    /// <summary>Writes the messages that the recorder's `wire.py` describes and reads.</summary>
    internal sealed class Wire
    {
        private const int Version = 1;
        private const int Hello = 1, Status = 2, Callbacks = 3, Picture = 4, Notice = 5, Heartbeat = 6, Goodbye = 7;

        private readonly BinaryWriter writer;
        private readonly byte[] chunk = new byte[256 << 10];

        public Wire(Stream stream)
        {
            writer = new BinaryWriter(new BufferedStream(stream, 64 << 10));
        }

        public void WriteHello(string instance, long backlogEnd, Layout layout, Binder binder)
        {
            writer.Write(Encoding.ASCII.GetBytes("HEATMACE"));
            writer.Write(Version);
            var unbound = binder.Unbound.SelectMany(one => new object[] { one.Key, Json.Quote(one.Value) }).ToArray();
            var unverified = binder.Bound.Where(one => !one.Value.IsVerified).Select(one => Json.Quote(one.Key));
            WriteText(Hello, 0, Json.Object(
                "instance", Json.Quote(instance),
                "backlog_end", backlogEnd,
                "tables", Json.List(layout.Tables.Select(table => Describe(table, binder))),
                "unbound", Json.Object(unbound),
                "unverified", Json.List(unverified)));
            writer.Flush();
        }

        public static string NoticeText(string kind, string text, long count)
        {
            return Json.Object("kind", Json.Quote(kind), "text", Json.Quote(text), "count", count);
        }

        /// <summary>Writes the items in order, or a heartbeat if there are none.</summary>
        public void Write(Item[] items)
        {
            if (items.Length == 0) WriteHeader(Heartbeat, 0, 0);
            var callbacks = new List<Item>();
            foreach (Item item in items)
            {
                if (item.IsCallback)
                {
                    callbacks.Add(item);
                    continue;
                }
                WriteRows(Callbacks, callbacks);
                callbacks.Clear();
                if (item.Picture != null) WritePicture(item.Picture.Where(rows => rows.Count > 0).ToArray());
                else if (item.Notice != null) WriteText(Notice, item.Sequence, item.Notice);
                else WriteRows(Status, new List<Item> { item });
            }
            WriteRows(Callbacks, callbacks);
            writer.Flush();
        }

        public void WriteGoodbye()
        {
            WriteHeader(Goodbye, 0, 0);
            writer.Flush();
        }

        private void WriteHeader(int kind, int length, long sequence)
        {
            writer.Write(kind);
            writer.Write(length);
            writer.Write(sequence);
            writer.Write(Outbox.NowNs());
        }

        private void WriteText(int kind, long sequence, string text)
        {
            byte[] bytes = Encoding.UTF8.GetBytes(text);
            WriteHeader(kind, bytes.Length, sequence);
            writer.Write(bytes);
        }

        private void WriteRows(int kind, List<Item> items)
        {
            if (items.Count == 0) return;
            IGrouping<Table, Item>[] tables = items.GroupBy(item => item.Table).ToArray();
            WriteHeader(kind, tables.Sum(rows => SectionBytes(rows.Key, rows.Count())), items.Last().Sequence);
            foreach (IGrouping<Table, Item> rows in tables)
            {
                WriteSection(rows.Key, rows.Count(), () =>
                {
                    foreach (Item item in rows) WriteRow(item);
                });
            }
        }

        private void WriteRow(Item item)
        {
            // A callback's row starts with its order and its time.
            int stamped = item.IsCallback ? 16 : 0;
            if (item.IsCallback)
            {
                writer.Write(item.Sequence);
                writer.Write(item.TimeNs);
            }
            writer.Write(item.Row, stamped, item.Row.Length - stamped);
        }

        private void WritePicture(RowBuffer[] tables)
        {
            WriteHeader(Picture, tables.Sum(rows => SectionBytes(rows.Table, rows.Count)), 0);
            foreach (RowBuffer rows in tables)
                WriteSection(rows.Table, rows.Count, () => rows.WriteTo(writer.BaseStream, chunk));
        }

        private void WriteSection(Table table, int count, Action writeRows)
        {
            writer.Write(table.Number);
            writer.Write(count);
            writeRows();
            writer.Write(new byte[-(count * table.Blank.Length) & 7]);
        }

        private static int SectionBytes(Table table, int count)
        {
            return 8 + (count * table.Blank.Length + 7) / 8 * 8;
        }

        private static string Describe(Table table, Binder binder)
        {
            IEnumerable<string> columns = table.Columns.Select(column =>
            {
                Binding binding = binder.Bound.ContainsKey(column.Field) ? binder.Bound[column.Field] : new Binding();
                return Json.Object(
                    "name", Json.Quote(column.Name),
                    "type", Json.Quote(column.Type),
                    "offset", column.Offset,
                    "entry", Json.Quote(binding.Field),
                    "unit", Json.Quote(binding.Unit),
                    "names", Json.Quote(binding.Names));
            });
            return Json.Object(
                "name", Json.Quote(table.Name), "row_bytes", table.Blank.Length, "columns", Json.List(columns));
        }
    }
}
