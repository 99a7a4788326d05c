UPDATE invoices SET total = 33.33 WHERE id = 3;
UPDATE fees SET name = 'tiny' WHERE amount = 0.1;
INSERT INTO fees VALUES (2.50, 'middle');
INSERT INTO payments VALUES (3.30, '2026-03-01 02:00Z'), (4, '2026-03-02 01:00Z');
INSERT INTO refunds (amount) VALUES (3.30);
