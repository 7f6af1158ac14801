using System;
using System.Collections.Generic;
using System.Linq;
using System.Linq.Expressions;
using System.Runtime.CompilerServices;

namespace HeatBridge
{
    /// <summary>
    /// Appends the rows of `source` to `rows`. False if a row, or a cell that decides events, is missing.
    /// </summary>
    internal delegate bool Copier(object source, RowBuffer rows, int entity);

    /// <summary>Appends the rows of one entity to a picture. It lets exceptions through, and so is quicker.</summary>
    internal delegate void QuickCopier(object source, RowBuffer[] picture, int entity);

    /// <summary>Compiles the entries of a table into a Copier, which lets no exception out.</summary>
    internal sealed class RowCompiler
    {
        private readonly Binder binder;
        private readonly PictureCounter pictures;
        private readonly StrongBox<bool> hasThrown = new StrongBox<bool>();
        private readonly ParameterExpression source = Expression.Parameter(typeof(object));
        private readonly ParameterExpression rows = Expression.Parameter(typeof(RowBuffer));
        private readonly ParameterExpression entity = Expression.Parameter(typeof(int));
        private readonly ParameterExpression row = Expression.Variable(typeof(long));
        private readonly ParameterExpression isComplete = Expression.Variable(typeof(bool));
        private readonly ParameterExpression isWary = Expression.Variable(typeof(bool));
        private bool isGuarded = true;

        public RowCompiler(Binder binder, PictureCounter pictures)
        {
            this.binder = binder;
            this.pictures = pictures;
        }

        /// <summary>Code that copies a portion from a source of `sourceType`, with a guard round each getter.</summary>
        public Copier Compile(Type sourceType, Portion portion)
        {
            Expression copy =
                PathCompiler.IfPresent(Expression.Convert(source, sourceType), start => CopyRows(start, portion));
            Expression body = Expression.Block(
                new[] { row, isComplete, isWary },
                Expression.Assign(isComplete, Expression.Constant(true)),
                Expression.Assign(isWary, Expression.Field(Expression.Constant(hasThrown), "Value")),
                Guarded(portion.Table.Name, true, copy),
                isComplete);
            return Expression.Lambda<Copier>(body, source, rows, entity).Compile();
        }

        /// <summary>Code that copies several portions of an entity, with no guards.</summary>
        public QuickCopier CompileQuick(Type entityType, Portion[] portions)
        {
            isGuarded = false;
            ParameterExpression picture = Expression.Parameter(typeof(RowBuffer[]));
            Expression copy = PathCompiler.IfPresent(Expression.Convert(source, entityType), start => Sequence(
                portions.Select(one => Expression.Block(
                    Expression.Assign(rows, Expression.ArrayIndex(picture, Expression.Constant(one.Table.Number))),
                    CopyRows(start, one)))));
            Expression body = Expression.Block(new[] { row, rows }, copy);
            return Expression.Lambda<QuickCopier>(body, source, picture, entity).Compile();
        }

        private Expression CopyRows(Expression start, Portion portion)
        {
            Expression address = Expression.Call(rows, portion.HasRowAlready ? "get_Item" : "Add", null, entity);
            return PathCompiler.Along(
                start, portion.Path,
                scope => Expression.Block(Expression.Assign(row, address), Fill(scope, portion.Columns)));
        }

        private Expression Fill(Scope scope, IEnumerable<ColumnLayout> columns)
        {
            var leaves = new List<Leaf>();
            foreach (ColumnLayout column in columns.Where(column => column.Kind != "own"))
            {
                binder.Bind(column.Field, binding =>
                {
                    Leaf leaf = Locate(scope, column, binding);
                    // Built once alone, so that an entry that does not bind takes no other with it.
                    Branch(leaf.Start, new[] { leaf }, 0);
                    leaves.Add(leaf);
                });
            }
            return Sequence(leaves.GroupBy(leaf => leaf.Start).Select(group => Branch(group.Key, group.ToArray(), 0)));
        }

        private static Leaf Locate(Scope scope, ColumnLayout column, Binding binding)
        {
            var leaf = new Leaf { Column = column, Names = binding.Names, Steps = new string[0] };
            if (binding.Member.StartsWith("const:", StringComparison.OrdinalIgnoreCase))
            {
                leaf.Start = Expression.Constant(binding.Member.Substring("const:".Length).Trim());
                return leaf;
            }
            string[] steps = Members.Steps(binding.Member);
            if (steps.Contains(Members.Each))
                throw new BindingException("only the entry of a whole table can go through a list");
            for (; steps.FirstOrDefault() == "^"; steps = steps.Skip(1).ToArray())
                if ((scope = scope.Outer) == null)
                    throw new BindingException("there is nothing further out for ^ to name");
            bool isOrdinal = steps.FirstOrDefault() == "#";
            if (isOrdinal && scope.Ordinal == null)
                throw new BindingException("# is a place in a list, and this is in none");
            leaf.Start = isOrdinal ? scope.Ordinal : scope.Value;
            leaf.Steps = steps.Skip(isOrdinal ? 1 : 0).ToArray();
            return leaf;
        }

        /// <summary>Reads paths that start alike with shared getters, so that Position is asked for once.</summary>
        private Expression Branch(Expression owner, Leaf[] leaves, int depth)
        {
            var steps = new List<Expression>();
            foreach (Leaf ending in leaves.Where(leaf => leaf.Steps.Length == depth))
            {
                Expression cell = Expression.Add(row, Expression.Constant((long)ending.Column.Offset));
                steps.Add(Cells.Store(ending.Column, ending.Names, cell, owner, binder.Notices));
            }
            foreach (var group in leaves.Where(leaf => leaf.Steps.Length > depth).GroupBy(leaf => leaf.Steps[depth]))
            {
                Leaf[] onward = group.ToArray();
                Expression member = Members.Follow(owner, group.Key);
                Expression read = PathCompiler.IfPresent(member, value => Branch(value, onward, depth + 1));
                string fields = string.Join(", ", onward.Select(leaf => leaf.Column.Field));
                steps.Add(Guarded(fields, onward.Any(leaf => leaf.Column.DecidesEvents), read));
            }
            return Sequence(steps);
        }

        private Expression Guarded(string fields, bool decidesEvents, Expression body)
        {
            if (!isGuarded) return body;
            Expression guard = Expression.Constant(new GetterGuard(fields, binder.Notices, pictures));
            Expression miss = Expression.Empty();
            if (decidesEvents) miss = Expression.Assign(isComplete, Expression.Constant(false));
            ParameterExpression error = Expression.Variable(typeof(Exception));
            Expression recovery = Expression.Block(
                typeof(void),
                Expression.Call(guard, "Threw", null, source, error),
                Expression.Assign(Expression.Field(Expression.Constant(hasThrown), "Value"), Expression.Constant(true)),
                miss);
            return Expression.IfThenElse(
                Expression.AndAlso(isWary, Expression.Call(guard, "Skips", null, source)),
                miss,
                Expression.TryCatch(Expression.Block(typeof(void), body), Expression.Catch(error, recovery)));
        }

        private static Expression Sequence(IEnumerable<Expression> steps)
        {
            return Expression.Block(typeof(void), steps.Concat(new[] { Expression.Empty() }).ToArray());
        }

        private sealed class Leaf
        {
            public ColumnLayout Column;
            public string Names;
            public Expression Start;
            public string[] Steps;
        }
    }
}
