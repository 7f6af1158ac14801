using System;
using System.Collections.Concurrent;
using System.Globalization;
using System.Linq.Expressions;
using System.Runtime.CompilerServices;
using System.Text;

namespace HeatBridge
{
    /// <summary>
    /// Builds the code that stores one value in its cell. Cells are addresses within a RowBuffer's row.
    /// </summary>
    internal static unsafe class Cells
    {
        public static Expression Store(
            ColumnLayout column, string names, Expression cell, Expression value, Notices notices)
        {
            Type type = value.Type;
            bool isText = type == typeof(string), isInteger = IsInteger(type), isFlag = type == typeof(bool);
            if (column.Kind == "text") return StoreText(column, cell, value, notices);
            if (column.Kind == "flag" && isFlag && names == "") return Call("StoreFlag", cell, value);
            if ((column.Kind == "flag" || column.Kind == "choice") && (isText || isInteger || isFlag))
            {
                if (column.Kind == "flag" && names == "" && isInteger && !type.IsEnum) names = "0=false|*=true";
                if (names == "" && isInteger && !type.IsEnum)
                    throw new BindingException("a number needs names, such as 1=...");
                var choices = new Choices(column, names, type, notices);
                var constant = value as ConstantExpression;
                if (constant != null) return StoreConstant(choices, cell, (string)constant.Value);
                if (isText) return Expression.Call(Expression.Constant(choices), "StoreText", null, cell, value);
                if (isFlag) value = Expression.Condition(value, Expression.Constant(1), Expression.Constant(0));
                value = Expression.Convert(value, typeof(long));
                return Expression.IfThen(
                    Expression.Not(Call("TryStoreCode", cell, Expression.Constant(choices.SmallCodes), value)),
                    Expression.Call(Expression.Constant(choices), "StoreNumber", null, cell, value));
            }
            if (column.Kind == "key" && isInteger)
                return Call("StoreKey", cell, Expression.Convert(value, typeof(ulong)));
            Expression number = AsNumber(value);
            if (column.Kind == "number" && number != null)
                return Call(column.Width == 4 ? "StoreSingle" : "StoreDouble", cell, number);
            if (column.Kind == "count" && number != null)
                return Call(column.Width == 2 ? "StoreShortCount" : "StoreCount", cell, number);
            throw new BindingException("a {0} cannot be filled from {1}", column.Kind, Members.Name(type));
        }

        private static Expression StoreConstant(Choices choices, Expression cell, string name)
        {
            int code = choices.CodeOf(name);
            return code == Choices.NoCode ? Expression.Empty() : Call("StoreCode", cell, Expression.Constant(code));
        }

        public static bool IsInteger(Type type)
        {
            return Type.GetTypeCode(type) >= TypeCode.SByte && Type.GetTypeCode(type) <= TypeCode.UInt64;
        }

        private static Expression AsNumber(Expression value)
        {
            TypeCode code = Type.GetTypeCode(value.Type);
            if (code == TypeCode.String) return Call("Parse", value);
            if (value.Type == typeof(object)) return Call("Parse", Call("Format", value));
            if (code == TypeCode.DateTime)
                value = Expression.Subtract(value, Expression.Constant(new DateTime(1970, 1, 1)));
            if (value.Type == typeof(TimeSpan)) return Expression.Property(value, "TotalSeconds");
            return code >= TypeCode.SByte && code <= TypeCode.Decimal ? Expression.Convert(value, typeof(double))
                                                                      : null;
        }

        private static Expression StoreText(ColumnLayout column, Expression cell, Expression value, Notices notices)
        {
            if (value.Type.IsEnum)
                value = Expression.Call(
                    Expression.Constant(new EnumNames(value.Type)), "Of", null,
                    Expression.Convert(value, typeof(long)));
            else if (value.Type != typeof(string)) value = Call("Format", Expression.Convert(value, typeof(object)));
            Tally cuts = notices.Tally("count", "texts cut to " + column.Width + " bytes: " + column.Field);
            return Expression.IfThen(
                Expression.Not(Call("StoreString", cell, Expression.Constant(column.Width), value)),
                Expression.Call(Expression.Constant(cuts), "Add", null));
        }

        private static Expression Call(string method, params Expression[] arguments)
        {
            return Expression.Call(typeof(Cells).GetMethod(method), arguments);
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static void StoreSingle(long cell, double value)
        {
            *(float*)cell = (float)value;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static void StoreDouble(long cell, double value)
        {
            *(double*)cell = value;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static void StoreKey(long cell, ulong value)
        {
            *(ulong*)cell = value;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static void StoreFlag(long cell, bool value)
        {
            *(byte*)cell = value ? (byte)1 : (byte)0;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static void StoreCount(long cell, double value)
        {
            if (value >= 0 && value < uint.MaxValue - 0.5) *(uint*)cell = (uint)(long)(value + 0.5);
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static void StoreShortCount(long cell, double value)
        {
            if (value >= 0 && value < ushort.MaxValue - 0.5) *(ushort*)cell = (ushort)(int)(value + 0.5);
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static void StoreCode(long cell, int code)
        {
            *(byte*)cell = (byte)code;
        }

        /// <summary>Stores the code of a value that has been seen before. `codes` is a Choices' SmallCodes.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static bool TryStoreCode(long cell, long codes, long value)
        {
            if ((ulong)value >= 256 || ((short*)codes)[value] < 0) return false;
            *(byte*)cell = (byte)((short*)codes)[value];
            return true;
        }

        /// <summary>Stores UTF-8, and says whether all of it fitted.</summary>
        public static bool StoreString(long cell, int width, string text)
        {
            int length = text.Length;
            if (length > width) return StoreEncoded(cell, width, text);
            ulong seen = 0;
            fixed (char* first = text)
            {
                // ASCII, four letters at a time.
                char* letter = first, end = first + length;
                var target = (byte*)cell;
                for (; letter + 4 <= end; letter += 4, target += 4)
                {
                    ulong four = *(ulong*)letter;
                    seen |= four;
                    four |= four >> 8;
                    *(uint*)target = (uint)(four & 0xFFFF | four >> 16 & 0xFFFF0000);
                }
                for (; letter < end; letter++, target++)
                {
                    seen |= *letter;
                    *target = (byte)*letter;
                }
            }
            return (seen & 0xFF80FF80FF80FF80) == 0 || StoreEncoded(cell, width, text);
        }

        private static bool StoreEncoded(long cell, int width, string text)
        {
            byte[] bytes = Encoding.UTF8.GetBytes(text.Length > width ? text.Substring(0, width + 1) : text);
            int length = Math.Min(bytes.Length, width);
            while (length < bytes.Length && (bytes[length] & 0xC0) == 0x80) length--;
            for (int at = 0; at < width; at++) ((byte*)cell)[at] = at < length ? bytes[at] : (byte)0;
            return length == bytes.Length;
        }

        public static double Parse(string text)
        {
            double value;
            return double.TryParse(text, NumberStyles.Float, CultureInfo.InvariantCulture, out value) ? value
                                                                                                      : double.NaN;
        }

        public static string Format(object value)
        {
            return Convert.ToString(value, CultureInfo.InvariantCulture) ?? "";
        }

        /// <summary>The names of an enum's values, kept because Enum.ToString is too slow for every entity.</summary>
        private sealed class EnumNames
        {
            private readonly string[] smallValues = new string[256];
            private readonly ConcurrentDictionary<long, string> otherValues = new ConcurrentDictionary<long, string>();
            private readonly Func<long, string> name;

            public EnumNames(Type type)
            {
                name = value => Enum.ToObject(type, value).ToString();
            }

            public string Of(long value)
            {
                if ((ulong)value >= 256) return otherValues.GetOrAdd(value, name);
                return smallValues[value] ?? (smallValues[value] = name(value));
            }
        }
    }
}
