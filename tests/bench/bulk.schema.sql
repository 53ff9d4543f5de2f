USE shop;
CREATE TABLE customer (
  id BIGINT PRIMARY KEY AUTO_INCREMENT,
  email VARCHAR(128),
  joined DATETIME(6),
  balance DECIMAL(12, 2)
);
