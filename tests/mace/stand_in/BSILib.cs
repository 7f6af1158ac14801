// The members of MACE that other plug-ins are known to use, and the two that its product description names.
// Enum members and their values are made up, except for the mission states.
using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Collections.Specialized;

namespace BSI.SimulationLibrary
{
    public class SyncDictionary<TKey, TValue> : ConcurrentDictionary<TKey, TValue>
    {
        public event NotifyCollectionChangedEventHandler CollectionChanged = delegate { };

        public void Add(TKey key, TValue value)
        {
            this[key] = value;
            var pair = new KeyValuePair<TKey, TValue>(key, value);
            CollectionChanged(this, new NotifyCollectionChangedEventArgs(NotifyCollectionChangedAction.Add, pair));
        }

        public void Remove(TKey key)
        {
            TValue value;
            if (!TryRemove(key, out value)) return;
            var pair = new KeyValuePair<TKey, TValue>(key, value);
            CollectionChanged(this, new NotifyCollectionChangedEventArgs(NotifyCollectionChangedAction.Remove, pair));
        }
    }
}

namespace BSI.SignalGenerator
{
    [Flags]
    public enum DomainFlags { None = 0, Land = 1, Air = 2, Surface = 4, Subsurface = 8 }
}

namespace BSI.MACE.Equipment
{
    public interface IEquipment
    {
        string Name { get; }
    }

    public interface IEquipmentWeapon : IEquipment
    {
        ulong MountedMunitionsCount { get; }
    }
}

namespace BSI.MACE
{
    public enum TeamEnum { White, Blue, Red }

    public enum ManeuverStateEnum { route, maneuver, orbit }

    public struct EntityTypeStruct
    {
        public byte Kind;
    }

    public interface IGeoPoint
    {
        double Latitude_degrees { get; }
        double Longitude_degrees { get; }
        double AltitudeMSL_meters { get; }
        double AltitudeAGL_meters { get; }
    }

    public interface IPhysicalEntity
    {
        ulong ID { get; }
        string Name { get; }
        string Type { get; }
        EntityTypeStruct EntityType { get; }
        SignalGenerator.DomainFlags Domain { get; }
        TeamEnum TeamAffiliation { get; }
        IGeoPoint Position { get; }
        double GroundSpeed_mps { get; }
        double Health { get; }
        bool IsActive { get; }
        bool IsKilled { get; }
        bool IsOnGround { get; }
        IPhysicalEntity TargetAssigned { get; }
        List<Equipment.IEquipment> EquipmentList { get; }
        List<IWeaponModel> Weapons { get; }
        bool IsInternalEntity { get; }
        ManeuverStateEnum ManeuverState { get; }
    }

    public interface IWeaponModel : IPhysicalEntity
    {
        Equipment.IEquipmentWeapon EquipmentWeapon { get; }
    }

    // MACE nests the next four types in IMission, which C# 5 cannot do.
    public enum StateEnum { Undefined, Loading, Initialized, Running, Paused, Stopped, Reset }

    public class WeaponFireEventArgs : EventArgs
    {
        public IPhysicalEntity FiringEntity, MunitionEntity, TargetEntity;
        public IGeoPoint TargetLocation;
    }

    public class WeaponDetonationEventArgs : EventArgs
    {
        public IPhysicalEntity FiringEntity, MunitionEntity;
        public IGeoPoint DetonationLocation;
        public double TimeOfFlight_s;
    }

    public class WeaponDamageEventArgs : EventArgs
    {
        public IPhysicalEntity TargetEntity, MunitionEntity;
        public double DamagePercent;
    }

    public interface IMission
    {
        SimulationLibrary.SyncDictionary<ulong, IPhysicalEntity> PhysicalEntities { get; }
        StateEnum State { get; }
        DateTime MissionTime { get; }
        DateTime MissionStartTime { get; }
        string FileName { get; }

        event EventHandler StateChanged;
        event EventHandler<double> PlatformMotionComplete;
        event EventHandler WeaponFire;
        event EventHandler WeaponDetonation;
        event EventHandler<WeaponDamageEventArgs> WeaponDamage;
    }
}

namespace BSI.MACE.PlugInNS
{
    public interface IMACEPlugInHost
    {
        IMission Mission { get; }
    }

    public interface IMACEPlugIn
    {
        string Name { get; }
        bool Initialize(IMACEPlugInHost host);
        void Show();
        void Close();
    }
}
