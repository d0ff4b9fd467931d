//! NVIDIA's headers and libraries, and stand-ins for them, for the chores and suites.
