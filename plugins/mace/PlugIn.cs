using System;
using System.IO;
using System.Reflection;
using BSI.MACE.PlugInNS;

[assembly: AssemblyTitle("HEAT bridge")]
[assembly: AssemblyDescription("Copies the mission to heat record")]
[assembly: AssemblyProduct("MACEPlugIn")] // Every known plug-in keeps this value.

namespace HeatBridge
{
    /// <summary>
    /// The class that MACE loads, and the only one that is compiled against MACE. All else is found at start-up, by
    /// the binding table.
    /// </summary>
    public sealed class PlugIn : IMACEPlugIn
    {
        private Bridge bridge;

        public string Name
        {
            get { return "HEAT bridge"; }
        }

        public bool Initialize(IMACEPlugInHost host)
        {
            try
            {
                Close();
                bridge = new Bridge(host, typeof(IMACEPlugInHost), Folder());
                return true;
            }
            catch (Exception)
            {
                return false;
            }
        }

        public void Show()
        {
        }

        public void Close()
        {
            if (bridge != null) bridge.Stop();
            bridge = null;
        }

        private static string Folder()
        {
            // A host that loads a copy of the assembly hides where it was installed.
            string location = typeof(PlugIn).Assembly.Location;
            if (location != "" && File.Exists(Path.Combine(Path.GetDirectoryName(location), Bridge.TableFile)))
                return Path.GetDirectoryName(location);
            return Path.Combine(
                Environment.GetFolderPath(Environment.SpecialFolder.CommonDocuments), "MACE", "PlugIns");
        }
    }
}
