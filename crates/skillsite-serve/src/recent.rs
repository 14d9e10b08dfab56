//! A map of bounded size that forgets what has not been used for longest.
//!
//! It keeps two generations. When the young one is full it becomes the old one, and what was not
//! used meanwhile goes. That is close to least-recently-used, with no list to keep in order.

use std::{
    collections::HashMap,
    hash::Hash,
    mem,
    sync::{Mutex, MutexGuard, PoisonError},
};

pub(crate) struct Recent<K, V> {
    capacity: usize,
    weigh: fn(&V) -> usize,
    generations: Mutex<Generations<K, V>>,
}

struct Generations<K, V> {
    young: HashMap<K, V>,
    young_weight: usize,
    old: HashMap<K, V>,
}

impl<K: Hash + Eq, V: Clone> Recent<K, V> {
    /// A map whose values together weigh no more than `capacity`.
    pub(crate) fn new(capacity: usize, weigh: fn(&V) -> usize) -> Self {
        let empty = Generations { young: HashMap::new(), young_weight: 0, old: HashMap::new() };
        Self { capacity, weigh, generations: Mutex::new(empty) }
    }

    pub(crate) fn get(&self, key: K) -> Option<V> {
        let mut generations = self.lock();
        let value = self.take(&mut generations, &key)?;
        Some(self.put(&mut generations, key, value))
    }

    /// Sets a value from the one before, in one step, and returns it.
    pub(crate) fn update(&self, key: K, change: impl FnOnce(Option<V>) -> V) -> V {
        let mut generations = self.lock();
        let value = change(self.take(&mut generations, &key));
        self.put(&mut generations, key, value)
    }

    fn take(&self, generations: &mut Generations<K, V>, key: &K) -> Option<V> {
        let young = generations.young.remove(key);
        generations.young_weight -= young.as_ref().map_or(0, self.weigh);
        young.or_else(|| generations.old.remove(key))
    }

    fn put(&self, generations: &mut Generations<K, V>, key: K, value: V) -> V {
        let weight = (self.weigh)(&value);
        if generations.young_weight + weight > self.capacity / 2 {
            generations.old = mem::take(&mut generations.young);
            generations.young_weight = 0;
        }
        generations.young_weight += weight;
        generations.young.insert(key, value.clone());
        value
    }

    fn lock(&self) -> MutexGuard<'_, Generations<K, V>> {
        self.generations.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_used_stays_and_the_rest_is_bounded() {
        let recent = Recent::new(10, |_| 1);
        recent.update(0, |_| "used");
        for key in 1..1000 {
            recent.update(key, |_| "passing");
            assert_eq!(recent.get(0), Some("used"));
            let generations = recent.lock();
            assert!(generations.young.len() + generations.old.len() <= 10);
        }
        assert_eq!(recent.get(1), None);
    }
}
