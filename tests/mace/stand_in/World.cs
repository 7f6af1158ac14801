// The stand-in's mission and entities. Every name in this namespace is made up, and says nothing about MACE.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using BSI.MACE;
using BSI.MACE.Equipment;
using BSI.SignalGenerator;
using BSI.SimulationLibrary;

namespace StandIn
{
    public enum Lift { None, Wings, Rotors }

    public enum Purpose { Search, Track, Jamming, Mystery }

    public enum Posture { Free, Tight, Hold }

    public class Point : IGeoPoint
    {
        public double Latitude_degrees { get; set; }
        public double Longitude_degrees { get; set; }
        public double AltitudeMSL_meters { get; set; }
        public double AltitudeAGL_meters { get; set; }
    }

    public class Launcher : IEquipmentWeapon
    {
        public string Name { get; set; }
        public ulong MountedMunitionsCount { get; set; }
    }

    public struct Vector
    {
        public double X, Y, Z;
    }

    public class DisId
    {
        public ushort Site = 1, Application = 1, Entity;
    }

    public class Airframe
    {
        public bool IsStalled, IsTooFast;
        public double Indicated_kts = 400, Alpha_deg = 3, Temperature_K = 250, Stick = 0.25, Load = 1;
        public bool IsBroken;

        public double Mach
        {
            get { if (IsBroken) throw new InvalidOperationException("no air data"); return 0.8; }
        }
    }

    public class Lamps
    {
        public bool IsOn;
    }

    public class Transponder
    {
        public int Mode1 = 3, Squawk = 421;
        public bool Mode4 = true;
    }

    public class Mode
    {
        public string Name = "RWS";
        public Purpose Purpose;
        public bool IsTransmitting;
        public double Frequency_MHz = 9800, Power_W = 1000;
        public List<IPhysicalEntity> Victims;
    }

    public class Device
    {
        public int Number = 1;
        public string Name;
        public Mode[] Modes;
    }

    public class Receiver
    {
        public string Name = "RX";
        public double Noise_dBm = -100;
    }

    public class Track
    {
        public IPhysicalEntity Truth;
        public double Range_nmi = 10, Bearing_deg = 90;
    }

    public class Network
    {
        public string Kind = "Link 16";
        public int Net = 4;
    }

    public class Weather
    {
        public double Visibility_km = 30, Cover_pct = 25;
    }

    public class Pdu : EventArgs
    {
        public DisId From, To;
        public int Number;
        public double Value;
        public bool IsSecure, IsSelected;
    }

    public class CollisionPdu : Pdu { }

    public class DesignatorPdu : Pdu { }

    public class Entity : IWeaponModel
    {
        /// <summary>Moves whenever a picture is taken on this thread.</summary>
        [ThreadStatic]
        public static int ReadCount;

        /// <summary>How long it takes to give the position, and the radars.</summary>
        public static volatile int SlowGetterMicroseconds;

        public readonly Point Place = new Point { Latitude_degrees = 37, Longitude_degrees = -116 };
        public bool HasNoPosition, HasBrokenDevices, IsInReserve;
        public Lift Lift;
        public Posture Posture = Posture.Tight;
        public double Heading_rad = Math.PI / 2, Pitch_rad, Roll_rad, Fuel_lb = 1000, CrossSection_m2 = 100;
        public Vector Velocity = new Vector { X = 3, Y = 4, Z = 5 }, Acceleration, Rates;
        public DisId Dis;
        public Airframe Air;
        public Lamps Lamps;
        public Transponder Iff;
        public Launcher Selected;
        public List<Device> Fitted;
        public List<Receiver> Receivers;
        public List<Track> Tracks;
        public HashSet<Track> Heard;
        public List<Network> Networks;
        public List<IPhysicalEntity> Attached;
        public List<Pdu> Radios;
        public double[] Gauges;
        public Dictionary<string, object> Extras;
        public Dictionary<Posture, double> Loads;

        public ulong ID { get; set; }
        public string Name { get; set; }
        public string Type { get; set; }
        public EntityTypeStruct EntityType { get; set; }
        public DomainFlags Domain { get; set; }
        public TeamEnum TeamAffiliation { get; set; }
        public double Health { get; set; }
        public bool IsOnGround { get; set; }
        public IPhysicalEntity TargetAssigned { get; set; }
        public List<IEquipment> EquipmentList { get; set; }
        public List<IWeaponModel> Weapons { get; set; }
        public bool IsInternalEntity { get; set; }
        public ManeuverStateEnum ManeuverState { get; set; }
        public IEquipmentWeapon EquipmentWeapon { get; set; }

        public IGeoPoint Position
        {
            get
            {
                if (SlowGetterMicroseconds > 0) Dawdle();
                return HasNoPosition ? null : Place;
            }
        }

        public double GroundSpeed_mps
        {
            get { ReadCount++; return 5; }
        }

        public bool IsActive
        {
            get { return !IsInReserve && !IsKilled; }
        }

        public bool IsKilled
        {
            get { return Health <= 0; }
        }

        public List<Device> Devices
        {
            get
            {
                if (SlowGetterMicroseconds > 0) Dawdle();
                if (HasBrokenDevices) throw new InvalidOperationException("the list is busy");
                return Fitted;
            }
        }

        /// <summary>Its place, turn and height over the ground each tell which frame they are from.</summary>
        public void Move(double seconds)
        {
            Place.Longitude_degrees = -116 + seconds / 2000;
            Place.AltitudeAGL_meters = Rates.Z = seconds;
        }

        private static void Dawdle()
        {
            long end = Stopwatch.GetTimestamp() + SlowGetterMicroseconds * Stopwatch.Frequency / 1000000;
            while (Stopwatch.GetTimestamp() < end)
            {
            }
        }
    }

    public class Mission : IMission
    {
        public Weather Weather = new Weather();
        public double Seconds;

        public Mission(string fileName)
        {
            FileName = fileName;
            PhysicalEntities = new SyncDictionary<ulong, IPhysicalEntity>();
        }

        public event EventHandler StateChanged = delegate { };
        public event EventHandler<double> PlatformMotionComplete = delegate { };
        public event EventHandler WeaponFire = delegate { };
        public event EventHandler WeaponDetonation = delegate { };
        public event EventHandler<WeaponDamageEventArgs> WeaponDamage;
        public event EventHandler<Pdu> PduReceived = delegate { };
        public event Action<Pdu> TransmitterHeard = delegate { };

        public SyncDictionary<ulong, IPhysicalEntity> PhysicalEntities { get; private set; }
        public StateEnum State { get; private set; }
        public string FileName { get; private set; }

        public DateTime MissionStartTime
        {
            get { return new DateTime(2026, 3, 1, 9, 0, 0); }
        }

        public DateTime MissionTime
        {
            get { return MissionStartTime.AddSeconds(Seconds); }
        }

        public bool IsListenedTo
        {
            get { return WeaponDamage != null; }
        }

        public Entity this[ulong id]
        {
            get { return (Entity)PhysicalEntities[id]; }
        }

        public Entity Add(ulong id, string name, DomainFlags domain, byte kind = 1)
        {
            var entity = new Entity { ID = id, Name = name, Type = name, Domain = domain, Health = 1 };
            entity.EntityType = new EntityTypeStruct { Kind = kind };
            entity.TeamAffiliation = id % 2 == 1 ? TeamEnum.Blue : TeamEnum.Red;
            PhysicalEntities.Add(id, entity);
            return entity;
        }

        public void Enter(StateEnum state)
        {
            State = state;
            StateChanged(this, EventArgs.Empty);
        }

        public void CompleteFrame()
        {
            PlatformMotionComplete(this, Seconds);
        }

        public void Fire(Entity shooter, Entity munition, Entity target)
        {
            IGeoPoint aim = target == null ? null : target.Position;
            WeaponFire(this, new WeaponFireEventArgs
            {
                FiringEntity = shooter, MunitionEntity = munition, TargetEntity = target, TargetLocation = aim,
            });
        }

        public void Damage(Entity munition, Entity target, double share)
        {
            target.Health -= share;
            WeaponDamage(this, new WeaponDamageEventArgs
            {
                MunitionEntity = munition, TargetEntity = target, DamagePercent = share,
            });
        }

        public void Detonate(Entity shooter, Entity munition)
        {
            WeaponDetonation(this, new WeaponDetonationEventArgs
            {
                FiringEntity = shooter, MunitionEntity = munition,
                DetonationLocation = munition.Place, TimeOfFlight_s = 2,
            });
            PhysicalEntities.Remove(munition.ID);
        }

        public void Receive(Pdu pdu)
        {
            if (pdu.GetType() == typeof(Pdu)) TransmitterHeard(pdu);
            else PduReceived(this, pdu);
        }
    }
}
