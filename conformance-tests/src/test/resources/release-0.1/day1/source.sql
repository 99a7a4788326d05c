CREATE TABLE products (id INTEGER PRIMARY KEY, name TEXT, price NUMERIC(10,2));
INSERT INTO products VALUES (1, 'nail', 0.10), (2, 'saw', 25), (3, 'axe', 40.50);
CREATE TABLE tariffs (id INTEGER PRIMARY KEY, price NUMERIC(10,2), since DATETIME);
INSERT INTO tariffs VALUES (1, 1.10, '2026-03-01 10:00:00'), (2, 2, '2026-03-01 11:00:00');
CREATE TABLE sales (item TEXT, price NUMERIC(10,2), sold_at DATETIME);
INSERT INTO sales VALUES ('a', 1.10, '2026-03-01 01:00:00'), ('b', 2, '2026-03-01 02:00:00'), ('c', 3, '2026-03-01 02:00:00'),
  ('d', 4.50, '2026-03-01 03:00:00'), ('d', 4.50, '2026-03-01 03:00:00');
CREATE TABLE members (email TEXT UNIQUE NOT NULL, seq INTEGER);
INSERT INTO members VALUES ('ann', 1), ('bo', 2);
CREATE TABLE north (id INTEGER PRIMARY KEY, name TEXT);
INSERT INTO north VALUES (1, 'Ann'), (2, 'Bo');
CREATE TABLE south (id INTEGER PRIMARY KEY, name TEXT);
INSERT INTO south VALUES (11, 'Cy'), (12, 'Di');
CREATE TABLE bins (id INTEGER PRIMARY KEY, name TEXT);
INSERT INTO bins VALUES (1, 'top');
CREATE TABLE parts (id INTEGER PRIMARY KEY, name TEXT);
INSERT INTO parts VALUES (1, 'bolt'), (2, 'nut'), (3, 'pin'), (4, 'cog'), (5, 'rod');
