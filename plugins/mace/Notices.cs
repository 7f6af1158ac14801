using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Linq;
using System.Threading;

namespace HeatBridge
{
    /// <summary>A counter that the recording is told of. Any thread may add to it.</summary>
    internal sealed class Tally
    {
        public string Kind, What;
        private long count;

        public void Add()
        {
            Interlocked.Increment(ref count);
        }

        public long Take()
        {
            return Interlocked.Exchange(ref count, 0);
        }
    }

    /// <summary>What the recording is to be told: warnings, counts and losses. Any thread may add to it.</summary>
    internal sealed class Notices
    {
        private const int MostWarnings = 200, LongestWarning = 500;

        private readonly ConcurrentDictionary<string, Tally> tallies = new ConcurrentDictionary<string, Tally>();
        private readonly ConcurrentDictionary<string, bool> warnings = new ConcurrentDictionary<string, bool>();

        public IEnumerable<Tally> Tallies
        {
            get { return tallies.Select(pair => pair.Value); }
        }

        public IEnumerable<string> Warnings
        {
            get { return warnings.Select(pair => pair.Key); }
        }

        /// <summary>The tally of `what`, whose `kind` is "count" or "loss".</summary>
        public Tally Tally(string kind, string what)
        {
            return tallies.GetOrAdd(what, new Tally { Kind = kind, What = what });
        }

        public void Warn(string text)
        {
            if (warnings.Count < MostWarnings)
                warnings[text.Length > LongestWarning ? text.Remove(LongestWarning) : text] = true;
        }
    }
}
