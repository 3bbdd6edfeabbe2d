"""Search by feedback: learning a problem from its oracle, and finding hard cases."""
