using System;
using System.Linq;
using System.Linq.Expressions;
using System.Reflection;

namespace HeatBridge
{
    /// <summary>A handler on one of MACE's events, which moves along when the event's owner is replaced.</summary>
    internal sealed class Subscription
    {
        /// <summary>The type of the event's last argument, and the steps that the path takes from it.</summary>
        public readonly Type ArgumentType;
        public readonly string[] ArgumentPath;

        /// <summary>Is called with that argument, on whichever thread raises the event. It must not throw.</summary>
        public Action<object> Handler = delegate { };

        private readonly Func<object, object> findOwner;
        private readonly EventInfo info;
        private readonly Delegate relay;
        private object owner;

        public Subscription(Type missionType, string[] steps)
        {
            int length = 0;
            for (Type type = missionType;
                 length < steps.Length && (info = Members.FindEvent(type, steps[length])) == null;)
                type = Binder.TypeAt(type, new[] { steps[length++] });
            if (info == null) throw new BindingException("{0} is not an event", string.Join(".", steps));
            findOwner = Binder.Getter(missionType, steps.Take(length).ToArray());
            ParameterExpression[] parameters = info.EventHandlerType.GetMethod("Invoke").GetParameters()
                .Select(parameter => Expression.Parameter(parameter.ParameterType)).ToArray();
            Expression argument = (Expression)parameters.LastOrDefault() ?? Expression.Constant(EventArgs.Empty);
            Expression handler = Expression.Field(Expression.Constant(this), "Handler");
            Expression call = Expression.Invoke(handler, Expression.Convert(argument, typeof(object)));
            relay = Expression.Lambda(info.EventHandlerType, call, parameters).Compile();
            ArgumentType = argument.Type;
            ArgumentPath = steps.Skip(length + 1).ToArray();
        }

        /// <summary>Whether a path from the mission goes through an event.</summary>
        public static bool HasEvent(Type missionType, string[] steps)
        {
            return Enumerable.Range(0, steps.Length).Any(
                at => Members.FindEvent(Binder.TypeAt(missionType, steps.Take(at).ToArray()), steps[at]) != null);
        }

        /// <summary>Listens to `mission`, or to nothing if that is null.</summary>
        public void Follow(object mission)
        {
            object next = mission == null ? null : findOwner(mission), previous = owner;
            if (ReferenceEquals(next, previous)) return;
            if (next != null) info.AddEventHandler(next, relay);
            owner = next;
            if (previous != null) info.RemoveEventHandler(previous, relay);
        }
    }
}
