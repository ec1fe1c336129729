// Run from the repository's root, with a folder to write to.

using Patchcue.Tests;

Takes.Write(args[0]);
Calls.Test();
Music.Test(args[0]);
