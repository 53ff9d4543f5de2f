//! Decodes MySQL and MariaDB binary logs.
