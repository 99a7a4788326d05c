UPDATE products SET price = 0.15 WHERE id = 1;
DELETE FROM products WHERE id = 2;
UPDATE tariffs SET price = 2.20 WHERE id = 2;
INSERT INTO sales VALUES ('e', 5, '2026-03-01 03:00:00'), ('f', 6.25, '2026-03-02 01:00:00');
UPDATE members SET seq = 3 WHERE email = 'ann';
UPDATE north SET name = 'Anna' WHERE id = 1;
INSERT INTO north VALUES (3, 'Ed');
UPDATE south SET name = 'Cyd' WHERE id = 11;
INSERT INTO parts VALUES (6, 'cap'), (7, 'lid');
