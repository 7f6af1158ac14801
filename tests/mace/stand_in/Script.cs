using System.Collections.Generic;
using System.Linq;
using System.Threading;
using BSI.MACE;
using BSI.MACE.Equipment;
using BSI.SignalGenerator;

namespace StandIn
{
    public static class Script
    {
        private const ulong Viper = 1, Flanker = 2, Growler = 3, Sam = 4, Apache = 5, Truck = 6, Trailer = 8, Ghost = 9;
        private const ulong Missile = 100;

        private static long lastRound = 999999;

        public static Mission Range(string fileName)
        {
            var mission = new Mission(fileName);
            Entity viper = Aircraft(mission, Viper, "Viper 1", Lift.Wings);
            viper.IsInternalEntity = viper.IsOnGround = true;
            viper.ManeuverState = ManeuverStateEnum.maneuver;
            // A remote aircraft that somebody else flies by hand.
            Aircraft(mission, Flanker, "Сокол 2", Lift.Wings).ManeuverState = ManeuverStateEnum.maneuver;
            Aircraft(mission, Growler, "Growler 3", Lift.Wings).IsInternalEntity = true;
            Aircraft(mission, Apache, "Apache 5", Lift.Rotors);
            Vehicle(mission, Sam, "Gadfly 4").Fitted = Radar("9S35");
            mission[Sam].Fitted[0].Modes[0].IsTransmitting = true;
            Entity truck = Vehicle(mission, Truck, "Supply truck 6");
            truck.Attached = new List<IPhysicalEntity> { Vehicle(mission, Trailer, "Trailer"), null };
            truck.Dis = null;
            Entity ghost = mission.Add(Ghost, null, DomainFlags.None);
            ghost.HasNoPosition = true;
            ghost.Fitted = new List<Device> { null, new Device() };
            return mission;
        }

        /// <summary>
        /// A third are aeroplanes with all equipment, 2 emitters and 4 contacts. The rest are vehicles.
        /// </summary>
        public static Mission Crowd(int count)
        {
            var mission = new Mission("crowd.mis");
            for (ulong id = 1; id <= (ulong)count; id++)
            {
                if (id % 3 == 0) Aircraft(mission, id, "Unit " + id.ToString("D7"), Lift.Wings);
                else Vehicle(mission, id, "Unit " + id.ToString("D7"));
                if (id % 3 != 0) continue;
                mission[id].Fitted.AddRange(Radar("ALQ"));
                mission[id].Fitted[1].Number = 2;
                foreach (Device device in mission[id].Fitted) device.Modes[0].IsTransmitting = true;
                for (ulong seen = 0; seen < 4; seen++)
                    mission[id].Tracks.Add(new Track { Truth = mission[id - seen % 3] });
                mission[id].Heard.Add(new Track { Truth = mission[id - 1] });
            }
            return mission;
        }

        /// <summary>
        /// In a crowd: some leave singly and 100 in a row, 100 arrive, and the rest get names, lights and
        /// transponder codes of their own. The first locks on the second.
        /// </summary>
        public static void Refit(Mission mission)
        {
            ulong count = (ulong)mission.PhysicalEntities.Count;
            for (ulong id = 1; id <= count; id++)
            {
                Entity entity = mission[id];
                if (id % 50 == 0 || (id > 3000 && id <= 3100)) mission.PhysicalEntities.Remove(id);
                entity.Name = "Refitted " + id;
                entity.Lamps.IsOn = id % 2 == 0;
                if (entity.Iff != null) entity.Iff.Squawk = (int)id;
            }
            for (ulong id = count + 1; id <= count + 100; id++) Vehicle(mission, id, "Refitted " + id);
            mission[1].TargetAssigned = mission[2];
        }

        public static void Play(Host host)
        {
            Mission mission = Range("first.mis");
            host.Load(mission);
            mission.Enter(StateEnum.Running);
            host.Step();
            Fly(host, mission);
            Fight(host, mission);
            Misbehave(host, mission);

            mission.Enter(StateEnum.Paused);
            mission.Fire(mission[Apache], null, null);
            Thread.Sleep(100);
            mission.Enter(StateEnum.Running);
            host.Step();

            // A saved mission comes back as new objects with the same ids.
            mission.Enter(StateEnum.Paused);
            Mission saved = Range("first.mis");
            saved.Seconds = mission.Seconds;
            saved[Viper].IsOnGround = false;
            host.Load(saved);
            saved.Enter(StateEnum.Running);
            host.Step();
            saved.Detonate(null, saved.Add(Missile + 1, "Mine", DomainFlags.Land, 2));
            saved.Enter(StateEnum.Stopped);

            host.Load(Range("second.mis"));
            host.Current.Enter(StateEnum.Running);
            host.Step();
            host.Step();
            host.Current.Enter(StateEnum.Stopped);
        }

        /// <summary>Gun rounds from four threads at once. Each is an entity for an instant.</summary>
        public static void Shoot(Mission mission, int count)
        {
            Thread[] guns = Enumerable.Range(0, 4).Select(gun => new Thread(() =>
            {
                for (int shot = gun; shot < count; shot += 4)
                {
                    Entity round =
                        mission.Add((ulong)Interlocked.Increment(ref lastRound), "30 mm", DomainFlags.Air, 2);
                    mission.Fire(mission[Apache], round, null);
                    mission.Detonate(mission[Apache], round);
                    if (shot % 200 == gun) Thread.Sleep(5);
                }
            })).ToArray();
            foreach (Thread gun in guns) gun.Start();
            foreach (Thread gun in guns) gun.Join();
        }

        /// <summary>One PDU of each kind, between entities of the mission.</summary>
        public static void Signal(Mission mission)
        {
            mission.Receive(new Pdu { From = mission[Viper].Dis, Number = 1, Value = 251 });
            mission.Receive(new CollisionPdu { From = mission[Trailer].Dis, To = mission[Sam].Dis });
            mission.Receive(new DesignatorPdu { From = mission[Apache].Dis, To = mission[Sam].Dis, Number = 1688 });
        }

        /// <summary>Gives the first aircraft radios in a list, and values that only an indexer reaches.</summary>
        public static void Equip(Mission mission)
        {
            Entity viper = mission[Viper];
            viper.Radios = new List<Pdu> { new Pdu { Value = 121.5 }, new Pdu { Value = 251, IsSelected = true } };
            viper.Gauges = new[] { 10.0, -30, 20 };
            viper.Extras = new Dictionary<string, object> { { "fuel left", 700.5 } };
            viper.Loads = new Dictionary<Posture, double> { { Posture.Hold, 2.5 } };
        }

        public static void BreakAirData(Mission mission)
        {
            foreach (Entity entity in mission.PhysicalEntities.Values)
                if (entity.Air != null) entity.Air.IsBroken = true;
        }

        private static void Fly(Host host, Mission mission)
        {
            Entity viper = mission[Viper];
            host.Step(() => viper.IsOnGround = false);
            host.Step(() => viper.Air.IsStalled = viper.Air.IsTooFast = mission[Apache].Air.IsStalled = true);
            host.Step(() => viper.Air.IsStalled = viper.Air.IsTooFast = false);
            host.Step(() => mission[Truck].Lamps.IsOn = true);
            host.Step(() =>
            {
                viper.ManeuverState = ManeuverStateEnum.orbit;
                mission[Growler].ManeuverState = ManeuverStateEnum.maneuver;
            });
            mission.Receive(new Pdu { From = viper.Dis, Number = 2, Value = 251, IsSecure = true, IsSelected = true });
            mission.Receive(new Pdu { From = viper.Dis, Number = 1, Value = 121.5 });
            mission.Receive(new CollisionPdu { From = mission[Trailer].Dis, To = mission[Sam].Dis, Value = 900 });
            mission.Receive(new CollisionPdu { From = mission[Sam].Dis, To = mission[Trailer].Dis, Value = 30000 });
            foreach (int code in new[] { 1688, 1688, 1688, 1511 })
                mission.Receive(
                    new DesignatorPdu { From = mission[Apache].Dis, To = new DisId { Entity = 77 }, Number = code });
            host.Step(() => mission[Truck].Attached.Clear());
        }

        private static void Fight(Host host, Mission mission)
        {
            Entity viper = mission[Viper], flanker = mission[Flanker], missile = null;
            Mode radar = viper.Fitted[0].Modes[0], jammer = mission[Growler].Fitted[0].Modes[0];
            host.Step(() =>
            {
                radar.IsTransmitting = true;
                viper.Tracks.Add(new Track { Truth = flanker });
                flanker.Heard.Add(new Track { Truth = viper, Bearing_deg = 270 });
                viper.Selected = (Launcher)viper.EquipmentList[0];
            });
            host.Step(() =>
            {
                radar.Name = "STT";
                radar.Purpose = Purpose.Track;
                viper.TargetAssigned = flanker;
                jammer.Purpose = Purpose.Jamming;
                jammer.IsTransmitting = true;
                jammer.Victims = new List<IPhysicalEntity> { mission[Sam], flanker };
            });
            host.Step(() =>
            {
                missile = mission.Add(Missile, "AIM-120C", DomainFlags.Air, 2);
                missile.EquipmentWeapon = viper.Selected;
                viper.Selected.MountedMunitionsCount--;
                mission.Fire(viper, missile, flanker);
                jammer.Victims.Reverse();
            });
            host.Step(() =>
            {
                mission.Damage(missile, flanker, 1);
                mission.Detonate(viper, missile);
                viper.TargetAssigned = null;
                viper.Selected = null;
                flanker.Heard.Clear();
                jammer.Victims = null;
                radar.IsTransmitting = jammer.IsTransmitting = false;
            });
            Shoot(mission, 3000);
            host.Step();
        }

        private static void Misbehave(Host host, Mission mission)
        {
            host.Step(() => mission[Sam].HasBrokenDevices = mission[Growler].Air.IsBroken = true);
            host.Step(() => mission[Sam].HasBrokenDevices = mission[Growler].Air.IsBroken = false);
            host.Step(() => mission[Sam].Fitted[0].Modes[0].Purpose = Purpose.Mystery);
            host.Step(() => mission[Trailer].Name = new string('é', 40));
        }

        private static Entity Vehicle(Mission mission, ulong id, string name)
        {
            Entity entity = mission.Add(id, name, DomainFlags.Land);
            entity.Dis = new DisId { Entity = (ushort)(id + 10) };
            entity.Lamps = new Lamps();
            return entity;
        }

        private static Entity Aircraft(Mission mission, ulong id, string name, Lift lift)
        {
            Entity entity = Vehicle(mission, id, name);
            entity.Domain = DomainFlags.Air;
            entity.Lift = lift;
            entity.Place.AltitudeMSL_meters = 3000;
            entity.Air = new Airframe();
            entity.Iff = new Transponder();
            entity.Fitted = Radar("AN/APG-68");
            entity.Receivers = new List<Receiver> { new Receiver() };
            entity.Tracks = new List<Track>();
            entity.Heard = new HashSet<Track>();
            entity.Networks = new List<Network> { new Network() };
            entity.EquipmentList =
                new List<IEquipment> { new Launcher { Name = "AIM-120C", MountedMunitionsCount = 4 } };
            entity.Weapons =
                new List<IWeaponModel> { new Entity { EquipmentWeapon = (Launcher)entity.EquipmentList[0] } };
            return entity;
        }

        private static List<Device> Radar(string name)
        {
            return new List<Device> { new Device { Name = name, Modes = new[] { new Mode() } } };
        }
    }
}
