"""The method of Suzuki, Matsubara and Yoshikawa (2005)."""
