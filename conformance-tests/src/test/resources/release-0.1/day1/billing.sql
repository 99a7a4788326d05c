CREATE TABLE invoices (id integer PRIMARY KEY, total numeric(10,2), share numeric, due timestamp, tags text[]);
INSERT INTO invoices VALUES (1, 10.10, 0.5, '2026-03-01 10:00', '{a,b}'), (2, 20, 1 / 3.0, '2026-03-01 11:00', '{}'), (3, 30.30, 1, NULL, NULL);
CREATE TABLE fees (amount numeric(10,2) PRIMARY KEY, name text);
INSERT INTO fees VALUES (0.10, 'small'), (5, 'large');
CREATE TABLE payments (amount numeric(10,2), paid_at timestamptz);
INSERT INTO payments VALUES (1.10, '2026-03-01 01:00Z'), (2, '2026-03-01 02:00Z'), (2, '2026-03-01 02:00Z');
CREATE TABLE refunds (id bigserial, amount numeric(10,2));
INSERT INTO refunds (amount) VALUES (1.10), (2.20);
