"""Private: does a bot play without faults? One that does can be registered."""
