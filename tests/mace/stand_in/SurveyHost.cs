// Plays a file of numbers through entities of a generated class, and prints the number of each frame.
// Arguments: the plug-in, the class, the file, and a file whose appearing starts the mission's time.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Threading;
using BSI.MACE;
using BSI.MACE.PlugInNS;
using BSI.SignalGenerator;

namespace StandIn
{
    /// <summary>The base of the generated entities, with members that a survey must survive or leave alone.</summary>
    public class Flown : Entity, IPhysicalEntity
    {
        /// <summary>Static, as the survey would otherwise find the numbers here.</summary>
        public static readonly double[][] Rows = new double[100][];

        double IPhysicalEntity.GroundSpeed_mps
        {
            get { return Rows[ID][3]; }
        }

        public Flown Itself
        {
            get { return this; }
        }

        public double Broken
        {
            get { throw new InvalidOperationException(); }
        }

        public double Sluggish
        {
            get { Thread.Sleep(25); return 0; }
        }

        public Endless Chain
        {
            get { return new Endless(); }
        }

        public IEnumerable<double> Query
        {
            get { return new[] { 0 }.Select(one => Explode()); }
        }

        public double Explode()
        {
            Environment.Exit(1);
            return 0;
        }

        /// <summary>Each of the first two entities has the other as a contact.</summary>
        internal void See(IPhysicalEntity other)
        {
            Tracks = new List<Track> { new Track { Truth = other } };
        }
    }

    public class Endless
    {
        public Endless Next
        {
            get { return new Endless(); }
        }
    }

    public class SurveyHost : IMACEPlugInHost
    {
        private const double FrameSeconds = 0.02;
        private const int FrameMs = 10;

        private readonly Mission mission = new Mission("survey.mis");

        public IMission Mission
        {
            get { return mission; }
        }

        public static void Main(string[] arguments)
        {
            var host = new SurveyHost();
            Type entry = Assembly.LoadFrom(arguments[0]).GetExportedTypes()
                .Single(typeof(IMACEPlugIn).IsAssignableFrom);
            host.Play((IMACEPlugIn)Activator.CreateInstance(entry), arguments[1], arguments[2], arguments[3]);
        }

        private void Play(IMACEPlugIn plugIn, string className, string numbersFile, string startFile)
        {
            var numbers = new BinaryReader(File.OpenRead(numbersFile));
            int frameCount = numbers.ReadInt32(), entityCount = numbers.ReadInt32(), width = numbers.ReadInt32();
            Type type = Assembly.LoadFrom(Path.Combine(AppDomain.CurrentDomain.BaseDirectory, "Generated.dll"))
                .GetType(className);
            Flown[] entities = Enumerable.Range(1, entityCount).Select(id => Add(type, (ulong)id)).ToArray();
            entities[0].See(entities[1]);
            entities[1].See(entities[0]);
            for (int frame = 0; frame < frameCount; frame++, Thread.Sleep(FrameMs))
            {
                mission.Seconds = frame * FrameSeconds;
                foreach (Flown entity in entities)
                {
                    double[] row = Flown.Rows[entity.ID] =
                        Enumerable.Range(0, width).Select(place => numbers.ReadDouble()).ToArray();
                    entity.Place.Latitude_degrees = row[0];
                    entity.Place.Longitude_degrees = row[1];
                    entity.Place.AltitudeMSL_meters = row[2];
                    entity.Domain = row[2] > 1000 ? DomainFlags.Air : DomainFlags.Land;
                }
                if (frame == 0) mission.Enter(StateEnum.Running);
                if (frame == 0) plugIn.Initialize(this);
                while (frame == 0 && !File.Exists(startFile)) Thread.Sleep(FrameMs);
                mission.CompleteFrame();
                Console.WriteLine(frame);
            }
            Console.ReadLine();
        }

        private Flown Add(Type type, ulong id)
        {
            var entity = (Flown)Activator.CreateInstance(type);
            entity.ID = id;
            entity.Name = "=Unit " + id;
            entity.Health = 1;
            entity.EntityType = new EntityTypeStruct { Kind = 1 };
            entity.TeamAffiliation = id % 2 == 1 ? TeamEnum.Red : TeamEnum.Blue;
            mission.PhysicalEntities.Add(id, entity);
            return entity;
        }
    }
}
