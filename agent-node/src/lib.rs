//! The minds of muss, and the node that hosts them.
